// Every place where two runs part, for `diff --all` and `diff --call`.
//
// It aligns the acts of two calls. What lies between two pairs is a parting,
// and so is a pair that has two values. A pair of callees is compared in turn.
#ifndef LSTRACE_EXPLAIN_PARTINGS_H
#define LSTRACE_EXPLAIN_PARTINGS_H

#include "explain/Alignment.h"

namespace lstrace {

/// Either one event with two values, or events that only one run has.
struct Parting {
  /// By side: the first act, or NoAct.
  Alignment::Pair First = {NoAct, NoAct};
  /// How many acts of its call each side has here. A callee counts as one.
  std::array<size_t, 2> Count = {};
};

/// In the order of the calls, up to `Limit`. It compares the two calls that
/// have those entries, or with NoAct the whole runs. Their values must all be
/// hashed.
std::vector<Parting> findPartings(Alignment &Pairs, Alignment::Pair Entries,
                                  size_t Limit);

} // namespace lstrace

#endif

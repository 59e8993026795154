// Pairs the acts of two runs: the same statement, at the same point of the run.
//
// Two acts are a pair only if their calls are. The acts of two such calls are
// aligned by their statements, so a difference ends where the two calls come to
// the same statement again. A call is aligned when one of its acts is first
// asked about, so the cost is that of the calls that matter.
#ifndef LSTRACE_EXPLAIN_ALIGNMENT_H
#define LSTRACE_EXPLAIN_ALIGNMENT_H

#include "explain/Builds.h"

namespace lstrace {

class Alignment {
public:
  Alignment(const Execution &Failed, const Execution &Passed);

  const Execution &run(Side Of) const { return *Runs[Of]; }
  const Statement &statementOf(Side Of, ActId Id) const {
    return Known[Of][run(Of)[Id].Spot];
  }
  const Statements &statements() const { return Known; }
  /// Whether any statement that ran differs between the builds.
  bool hasChanges() const;

  /// The act of the other run, or NoAct.
  ActId partnerOf(Side Of, ActId Id);

  /// By side.
  using Pair = std::array<ActId, 2>;
  /// The pairs among the acts of two calls, in order, whether or not the calls
  /// are a pair themselves.
  std::vector<Pair> alignCalls(Pair Entries) const;

private:
  void pairRoots();
  /// For an act whose call has been paired with `Entry`.
  ActId partnerWithin(Side Of, ActId Id, ActId Entry);

  std::array<const Execution *, 2> Runs;
  Statements Known;
  /// The partners of entries that have been asked about.
  std::array<llvm::DenseMap<uint64_t, ActId>, 2> Entries;
  /// By the failing run's entry.
  llvm::DenseMap<ActId, std::vector<Pair>> Calls;
};

} // namespace lstrace

#endif

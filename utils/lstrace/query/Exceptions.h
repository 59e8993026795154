// Counts the ways that exceptions took from a throw to a handler.
#ifndef LSTRACE_QUERY_EXCEPTIONS_H
#define LSTRACE_QUERY_EXCEPTIONS_H

#include "reader/Reader.h"

namespace lstrace {

struct ExceptionPair {
  /// Empty if it is not known.
  std::string Type;
  /// Null for a throw from untraced code.
  const Site *Throw = nullptr;
  const Site *Catch = nullptr;
  /// The traced calls in between, from the catcher's callee inwards. A run of
  /// calls of one function counts once.
  std::vector<const Function *> Through;

  uint64_t Count = 0;
  /// From the throw to the handler, summed over those that have both times.
  uint64_t Nanoseconds = 0;
  uint64_t Timed = 0;
};

struct ExceptionCounts {
  static ExceptionCounts of(const Traces &Input);

  /// The most frequent first.
  std::vector<ExceptionPair> Pairs;
  /// The traces have gaps.
  bool IsPartial = false;
};

} // namespace lstrace

#endif

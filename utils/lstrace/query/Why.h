// Where a value came from: the steps behind a store or a return.
#ifndef LSTRACE_QUERY_WHY_H
#define LSTRACE_QUERY_WHY_H

#include "query/FlowSources.h"
#include "reader/Reader.h"

namespace lstrace {

struct Cause {
  EventId Step;
  const Site *Where = nullptr;
  /// The nearest of the steps that it is a source of, and in which way. The
  /// first cause has itself.
  size_t Reader = 0;
  format::SourceRole Role = format::SourceRole::Data;
  /// Some may be past the limit, and so be no causes.
  std::vector<EventId> Sources = {};
  TrailEnd Rest = {};
  /// It is one of many of its site, and was not read as an event.
  bool IsFolded = false;
};

struct WhyOptions {
  bool WithAddresses = false;
  bool WithConditions = false;
  size_t MaxSteps = 200;
  /// Past the first few, the steps of one site do not count towards the limit.
  bool FoldsLoops = false;
};

struct Answer {
  /// The nearest first.
  std::vector<Cause> Causes;
  /// The limit has left steps out.
  bool IsCut = false;
};

/// An error, which names the flag, unless the trace has flow.
llvm::Error checkHasFlow(const Traces &Input);

/// Calls `Visit(Index, Cause, Event)` for each cause that is not folded, in the
/// trace's order. It may begin again; then its later calls count.
Answer
explain(const Traces &Input, const Question &Asked, const WhyOptions &Options,
        llvm::function_ref<void(size_t, const Cause &, const Event &)> Visit);

} // namespace lstrace

#endif

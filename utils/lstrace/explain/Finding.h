// A step of an answer of `explain` or `why-not`.
#ifndef LSTRACE_EXPLAIN_FINDING_H
#define LSTRACE_EXPLAIN_FINDING_H

#include "explain/Slice.h"

namespace lstrace {

struct Finding {
  /// The passing side has only the steps that the failing run lacks.
  Side Of;
  ActId Act;
  /// In the failing run's build.
  const Function *Owner;
  uint32_t Line;
  /// The same act in the passing run, or NoAct.
  ActId Partner = NoAct;
  /// In its own run: the values that it read, and the tests that chose them.
  llvm::SmallVector<std::pair<ActId, Link>, 2> Sources = {};
  TrailEnd Rest = {};
  /// Why it is suspect, in a sentence with no full stop.
  std::string Reason = {};
  bool IsSymptom = false;

  /// With the place that the member has in its own build.
  static Finding of(const Slice &Walked, Slice::Id Member,
                    const Execution &Run) {
    const Slice::Member &Own = Walked[Member];
    const Spot &There = Run.spotOf(Own.Act);
    Finding Made = {Own.Of, Own.Act, There.Where->Owner, There.Line};
    for (auto [Source, By] : Own.Sources)
      if (By == Link::Data || By == Link::Condition ||
          (By == Link::Address && There.Kind == EventKind::Line))
        Made.Sources.emplace_back(Walked[Source].Act, By);
    Made.Rest = Own.Rest;
    return Made;
  }
};

} // namespace lstrace

#endif

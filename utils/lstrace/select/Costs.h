// Estimates what recording each function cost, from the records that it left.
#ifndef LSTRACE_SELECT_COSTS_H
#define LSTRACE_SELECT_COSTS_H

#include "reader/Reader.h"

namespace lstrace {

struct FunctionCost {
  /// As a list names it, so overloads and instantiations count together.
  std::string Name;
  /// Roughly in nanoseconds. Only its share of the whole means much.
  uint64_t Cost = 0;
  uint64_t Calls = 0;

  /// The costlier function comes first.
  bool operator<(const FunctionCost &Other) const {
    return std::tie(Other.Cost, Name) < std::tie(Cost, Other.Name);
  }
};

struct RecordingCosts {
  static RecordingCosts of(const Traces &Input);

  /// Each function that ran, the costliest first.
  std::vector<FunctionCost> Functions;
  /// The ring has dropped a part of some run.
  bool IsPartial = false;
};

} // namespace lstrace

#endif

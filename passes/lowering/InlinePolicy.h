// Chooses the runs that are appended in line, at four times a hook call's size.
#ifndef LSTRACE_PASSES_LOWERING_INLINEPOLICY_H
#define LSTRACE_PASSES_LOWERING_INLINEPOLICY_H

#include "lowering/InlineAppend.h"

namespace lstrace {

class InlinePolicy {
public:
  /// Decides at once, as appending in line changes the blocks.
  InlinePolicy(llvm::Function &F, llvm::ArrayRef<PlannedRun> Runs);

  /// Nothing if the run is to call its hook.
  std::optional<ThreadOffsets>
  offsetsIfInline(const PlannedRun &Run, llvm::IRBuilderBase &Builder) const;

private:
  /// The offsets are null unless they were loaded ahead of the run's loop.
  llvm::DenseMap<const PlannedRun *, ThreadOffsets> Chosen;
};

} // namespace lstrace

#endif

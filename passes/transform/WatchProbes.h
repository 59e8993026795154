// Changes from elsewhere: each watched variable's copy in the frame, and the
// markers that compare the two.
#ifndef LSTRACE_PASSES_TRANSFORM_WATCHPROBES_H
#define LSTRACE_PASSES_TRANSFORM_WATCHPROBES_H

#include "analysis/TracePlan.h"
#include "transform/Tracker.h"

namespace lstrace {

/// Each function adds its code where the tracker's builder is.
class WatchProbes {
public:
  WatchProbes(Tracker &Call, const TracePlan &Plan);

  /// Marks a new variable as unset, and starts its watch if it has one.
  void declare(const Variable &Local);
  void refresh(const WatchedVariable &Watch, llvm::Instruction &Writer);
  /// `Cause` is the call that ran, if it was one.
  void check(const Checks &Wanted, const llvm::Instruction *Cause);
  void logAlias(const Variable &Reference, llvm::Value *Target,
                const WatchedVariable &Innermost);

private:
  Tracker &Call;
  const TracePlan &Plan;
  llvm::DenseMap<const WatchedVariable *, llvm::Value *> Entries;
};

} // namespace lstrace

#endif

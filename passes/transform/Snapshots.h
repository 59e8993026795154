// Finds what a call does to the places that it is handed: each is remembered
// before the call, and compared after it.
#ifndef LSTRACE_PASSES_TRANSFORM_SNAPSHOTS_H
#define LSTRACE_PASSES_TRANSFORM_SNAPSHOTS_H

#include "analysis/TracePlan.h"
#include "transform/PathSites.h"

#include "llvm/IR/ValueHandle.h"

namespace lstrace {

/// Each function adds its code where the tracker's builder is.
class Snapshots {
public:
  explicit Snapshots(Tracker &Call) : Call(Call) {}

  void take(const PlannedStep &Each);
  /// It may come more than once: after a return, and after a throw.
  void compare(const PlannedStep &Each);

private:
  struct Taken {
    llvm::Value *Entry;
    uint64_t Size;
    format::Site Event;
    /// One may be the result of a call that is made an invoke later.
    llvm::SmallVector<llvm::WeakTrackingVH, 3> Fields;
  };

  Tracker &Call;
  llvm::DenseMap<const PlannedStep *, llvm::SmallVector<Taken, 1>> ByStep;
  /// One is needed only during its call, so all calls share these.
  llvm::SmallVector<llvm::AllocaInst *, 2> Entries;
};

} // namespace lstrace

#endif

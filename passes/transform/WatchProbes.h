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
  /// Its copy is compared in line, and may then live in a register.
  bool isScalar(const WatchedVariable &Watch) const;
  llvm::Value *shadowOf(const WatchedVariable &Watch);
  void storeInShadow(const WatchedVariable &Watch, int64_t Offset,
                     llvm::Value *Bits);
  /// Brings a scalar's copy up to date, and returns its bits.
  llvm::Value *copyScalar(const WatchedVariable &Watch);
  void checkScalar(const WatchedVariable &Watch, const format::Site &Event);

  Tracker &Call;
  const TracePlan &Plan;
  llvm::DenseMap<const WatchedVariable *, llvm::Value *> Entries;
  /// The runtime follows the links between the entries.
  bool IsChained;
  /// Not where a longjmp would leave a register stale, or MemorySanitizer would
  /// see the fill.
  bool MayCompareInLine;
};

} // namespace lstrace

#endif

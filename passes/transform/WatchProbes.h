// Changes from elsewhere: each watched variable's copy in the frame, and the
// markers that compare the two.
#ifndef LSTRACE_PASSES_TRANSFORM_WATCHPROBES_H
#define LSTRACE_PASSES_TRANSFORM_WATCHPROBES_H

#include "analysis/TracePlan.h"
#include "transform/Tracker.h"

namespace lstrace {

/// The bytes in the frame of a format::Watch, with the copy that follows it.
uint64_t watchSize(uint64_t ValueSize, const SymbolTable::Capture &How);

/// Each function adds its code where the tracker's builder is.
class WatchProbes {
public:
  WatchProbes(Tracker &Call, const TracePlan &Plan);

  /// Marks a new variable as unset, and starts its watch if it has one.
  void declare(const Variable &Local);
  void refresh(const WatchedVariable &Watch, llvm::Instruction &Writer);
  /// For a write to a part or an element that has just been recorded.
  void noteWrite(const WatchedVariable &Watch, const Place &Written);
  void refresh(const TracePlan::LateRefresh &Late);
  void markStale(const WatchedVariable &Watch);
  void settle(const WatchedVariable &Watch);
  /// `Cause` is the call that ran, if it was one.
  void check(const Checks &Wanted, const llvm::Instruction *Cause);
  void logAlias(const Variable &Reference, llvm::Value *Target,
                const WatchedVariable &Innermost);

private:
  /// Its copy is compared in line, and may then live in a register.
  bool isScalar(const WatchedVariable &Watch) const;
  void refresh(const WatchedVariable &Watch, llvm::Value *Pointer,
               llvm::Value *Length);
  void fill(llvm::Value *Pointer, llvm::Value *Size);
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
  /// Not where a longjmp would leave a register stale, MemorySanitizer would
  /// see the fill, or the runtime must know of each change.
  bool MayCompareInLine;
};

} // namespace lstrace

#endif

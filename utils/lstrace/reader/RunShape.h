// What a run does to its thread's stack, worked out once, so that a chunk can
// be skimmed a record at a time without looking at its events.
#ifndef LSTRACE_READER_RUNSHAPE_H
#define LSTRACE_READER_RUNSHAPE_H

#include "llvm/ADT/ArrayRef.h"

namespace lstrace {

struct RunEvent;

/// Depths are relative to the innermost call before the run, which has 0.
struct RunShape {
  /// One bit of a mask stands for an event and the stores that follow it.
  static constexpr unsigned MaxGroups = 64;

  static RunShape of(llvm::ArrayRef<RunEvent> Events);

  int32_t LowestDepth = 0;
  int32_t FinalDepth = 0;
  /// Calls entered and ended, and events that may be shown.
  uint32_t Entries = 0;
  uint32_t Ends = 0;
  uint32_t Shown = 0;
  /// It has an event of the call at `LowestDepth`.
  bool TouchesLowest = false;
  bool StartsWithArgument = false;
  /// It enters, resumes, suspends or destroys one.
  bool MovesCoroutine = false;
  /// It has at most MaxGroups groups, all of known kinds.
  bool CanBeMasked = true;

  /// A later record of the run overwrites all that an earlier one stored, if
  /// `Subscript` gives the same in both.
  bool Supersedes = true;
  const RunEvent *Subscripted = nullptr;
  size_t Subscript = 0;

  /// For each call that it leaves open, the outermost first: how many of its
  /// entries come before that one.
  llvm::SmallVector<uint32_t, 1> LeftOpen = {};
};

} // namespace lstrace

#endif

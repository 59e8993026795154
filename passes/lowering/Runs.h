// Gathers a block's markers into runs, each of which becomes one record.
#ifndef LSTRACE_PASSES_LOWERING_RUNS_H
#define LSTRACE_PASSES_LOWERING_RUNS_H

#include "format/Hooks.h"
#include "format/Table.h"
#include "lowering/CallLinking.h"

namespace lstrace {

enum class Timing : uint8_t { Never, WithClockCalls, Always };

struct PlannedRun {
  /// The record is appended where the last of these is.
  llvm::SmallVector<Marker, 4> Markers;
  format::RunKind Kind = format::RunKind::Record;
  /// Of the linked call that it enters or leaves.
  llvm::Value *Tracker = nullptr;
  Timing Timed = Timing::Never;
  /// The values in the record, each once: those of 64 bits, then the others.
  llvm::SmallVector<llvm::Value *, 4> Wide;
  llvm::SmallVector<llvm::Value *, 4> Narrow;
  /// The end of the tracker's lifetime, if it comes before the last marker.
  llvm::Instruction *TrackerEnd = nullptr;

  /// Without ticks.
  uint32_t size() const;
  format::Run describe(CallLinking &Links) const;
};

/// Markers that become calls of their own are in no run.
bool hasOwnHook(const Marker &M);
bool isCaptured(const Marker &M);

void planRuns(llvm::BasicBlock &Block, CallLinking &Links,
              std::vector<PlannedRun> &Runs);

} // namespace lstrace

#endif

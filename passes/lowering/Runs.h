// Gathers a block's markers into runs, each of which becomes one record.
#ifndef LSTRACE_PASSES_LOWERING_RUNS_H
#define LSTRACE_PASSES_LOWERING_RUNS_H

#include "format/Hooks.h"
#include "lowering/CallLinking.h"
#include "lowering/Faults.h"
#include "lowering/RunValues.h"

namespace lstrace {

/// When a run's record gets ticks. The two in the middle are for `clock=calls`.
enum class Timing : uint8_t { Never, WhenDue, WithClockCalls, Always };

struct PlannedEvent : Marker {
  /// A call that starts and ends in one record has no token.
  bool IsLinked;
};

struct PlannedRun {
  /// The record is appended where the last of these is.
  llvm::SmallVector<PlannedEvent, 4> Events;
  format::RunKind Kind = format::RunKind::Record;
  /// Of the linked call that it enters, or the outermost that it leaves.
  llvm::Value *Tracker = nullptr;
  Timing Timed = Timing::Never;
  RunValues Values;
  /// Where the trackers that it leaves end their lives. The record needs them.
  llvm::SmallVector<llvm::Instruction *, 1> TrackerEnds;

  llvm::Instruction *last() const { return Events.back().Call; }
  format::RunKind hookKind() const {
    return !Tracker && Timed == Timing::WhenDue ? format::RunKind::Timed : Kind;
  }
  /// Without ticks.
  uint32_t size() const;
  format::Run describe() const;
  /// Bits of format::RunRole.
  uint8_t role() const;
};

class RunPlanner {
public:
  RunPlanner(llvm::Function &F, CallLinking &Links)
      : Links(Links), Risks(llvm::DominatorTree(F)) {}

  enum class Outcome : uint8_t {
    Passed, ///< The run may go on past it.
    Added,
    Full,  ///< It is a marker that needs a new record.
    Ended, ///< The record must come before it.
  };
  /// Gives the run the next instruction on its path.
  Outcome extend(PlannedRun &Run, llvm::Instruction &Next) const;

  /// Adds the block's runs. Returns whether the last could go on past its end.
  bool plan(llvm::BasicBlock &Block, std::vector<PlannedRun> &Runs) const;

private:
  bool tryAdd(PlannedRun &Run, const Marker &M) const;

  CallLinking &Links;
  Faults Risks;
};

} // namespace lstrace

#endif

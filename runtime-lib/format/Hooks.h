// What traced code and the runtime share: the hooks that append and that follow
// calls, and the data they take.
#ifndef LSTRACE_FORMAT_HOOKS_H
#define LSTRACE_FORMAT_HOOKS_H

#include "format/HookOffsets.h"
#include "format/Records.h"
#include "format/Switches.h"

#include <stddef.h>

namespace lstrace::format {

/// The start of the thread-local LSTRACE_HOOK(thread).
struct ThreadCursor {
  /// Never null: a thread with no chunk points at one that is always full.
  ChunkHeader *Chunk;
  /// The innermost linked call.
  Token Current;
  /// A timed run reads the clock once the chunk's `Used` has reached this.
  /// Traced code clears it when time may have passed with no record.
  uint32_t ClockDue = 0;
  /// Says that traced code is making a call, or is returning from one. The
  /// other side takes it, and clears `ClockDue` if it expected another.
  uint32_t Ticket = 0;
};

/// A linked call's LocalStateTracker, in its frame.
struct Tracker {
  /// 0 while a coroutine is not running.
  Token Call;
  Token Caller;
};

struct CoroutineTracker {
  Tracker Running;
  uint64_t Instance;
  uint64_t Hop;
};

/// A run's record header. Until the run's module is registered, it has
/// CellIsNew set, and the run's index in place of its id.
using Cell = uint32_t;
/// It lies in the size, so the fast path's one comparison catches it too.
inline constexpr Cell CellIsNew = LSTRACE_CELL_IS_NEW;
/// In a new cell: with `clock=calls`, the record gets ticks, due or not.
inline constexpr Cell CellIsTimed = CellIsNew / 2;
/// In any other: the run may be appended by its hook alone. This too lies in
/// the size, and is no part of the record's header.
inline constexpr Cell CellNeedsHook = LSTRACE_CELL_NEEDS_HOOK;

/// What the runtime needs to know of a run to keep open calls' last values.
enum RunRole : uint8_t {
  RunEnters = 1,
  RunLeaves = 2,
  /// It tells of the variables of the linked call that is current before it.
  RunWritesBefore = 4,
  /// Likewise, of the one that it enters or returns to.
  RunWritesAfter = 8,
  /// Its last word says which variable that is.
  RunNamesVariable = 16,
  /// It belongs to the run that follows.
  RunIsPiece = 32,
};

/// One for each translation unit, followed by its cells, and then by a RunRole
/// for each.
struct Module {
  const uint8_t *Table;
  uint32_t TableSize;
  uint32_t RunCount;
  /// A copy of `__rseq_offset`, which saves a load. It is set before any of the
  /// cells stops being new.
  int32_t RseqOffset;
  /// Its appends in line leave their descriptors with the kernel, so they must
  /// not run in a library, which may be unloaded.
  uint32_t StaysArmed;
};

/// The hooks that append a run are `record_W_N(...)` and `timed_W_N`, and
/// `enter_W_N` and `leave_W_N(Tracker *, ...)`. They take W 64-bit values and
/// then N 32-bit ones, all in registers. Among those, the run's `Cell *` is
/// always argument number CellArgument. They keep the registers that
/// `preserve_all` does, but for that one and rax. All but `record` add ticks if
/// the clock is due.
///
/// `nodes_W(...)` is like `record_W_0`, but takes the record's size from the
/// cell, and returns the record's Label.
inline constexpr unsigned CellArgument = 2;
enum class RunKind : uint8_t { Record, Enter, Leave, Timed, Nodes };
constexpr bool takesTracker(RunKind Kind) {
  return Kind == RunKind::Enter || Kind == RunKind::Leave;
}
constexpr unsigned maxRunValues(RunKind Kind) { return 5 - takesTracker(Kind); }
/// A longer size would reach its cell's flags.
inline constexpr unsigned MaxRunNodes = 31;

static_assert(offsetof(ThreadCursor, Chunk) == LSTRACE_THREAD_CHUNK);
static_assert(offsetof(ThreadCursor, Current) == LSTRACE_THREAD_CURRENT);
static_assert(offsetof(ThreadCursor, ClockDue) == LSTRACE_THREAD_CLOCK_DUE);
static_assert(offsetof(ThreadCursor, Ticket) == LSTRACE_THREAD_TICKET);
static_assert(offsetof(ChunkHeader, Block.Size) == LSTRACE_CHUNK_SIZE);
static_assert(offsetof(ChunkHeader, Used) == LSTRACE_CHUNK_USED);
static_assert(LSTRACE_CHUNK_USED == LSTRACE_CHUNK_SIZE + sizeof(uint32_t));
static_assert(offsetof(ChunkHeader, Base) == LSTRACE_CHUNK_BASE);
static_assert(offsetof(Tracker, Call) == LSTRACE_TRACKER_CALL);
static_assert(offsetof(Tracker, Caller) == LSTRACE_TRACKER_CALLER);

#pragma GCC visibility push(default)
extern "C" {

/// These two do nothing if the call is the thread's current one, and keep
/// registers as those do.
void LSTRACE_HOOK(switch_to)(const Tracker *Call);
void LSTRACE_HOOK(land_in)(const Tracker *Call);
void LSTRACE_HOOK(after_setjmp)(const Tracker *Call);
void LSTRACE_HOOK(after_vfork)(const Tracker *Call);
/// For `_Fork`, which runs no fork handlers.
void LSTRACE_HOOK(before_fork)();
void LSTRACE_HOOK(after_fork)();
uint64_t LSTRACE_HOOK(new_instance)();

/// A dormant translation unit's constructor and destructor. `Memory` is whole
/// pages, where its code reads its switches.
void LSTRACE_HOOK(load_switches)(void *Memory, const SwitchesHeader *Image);
void LSTRACE_HOOK(unload_switches)(void *Memory);

void LSTRACE_HOOK(record_1_1)(uint64_t Wide, uint32_t Narrow, Cell *Run);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif

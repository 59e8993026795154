// What traced code and the runtime share: the hooks, and the data they take.
#ifndef LSTRACE_FORMAT_HOOKS_H
#define LSTRACE_FORMAT_HOOKS_H

#include "format/Extent.h"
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
/// In a new cell: with `clock=calls`, the record gets ticks.
inline constexpr Cell CellIsTimed = CellIsNew / 2;

/// One for each translation unit, followed by its cells.
struct Module {
  const uint8_t *Table;
  uint32_t TableSize;
  uint32_t RunCount;
  /// A copy of `__rseq_offset`, which saves a load. It is set before any of the
  /// cells stops being new.
  int64_t RseqOffset;
};

/// The hooks that append a run are `record_W_N(...)`, and `enter_W_N` and
/// `leave_W_N(Tracker *, ...)`. They take W 64-bit values and then N 32-bit
/// ones, all in registers. Among those, the run's `Cell *` is always argument
/// number CellArgument. They keep every register but that one, rax and r11.
inline constexpr unsigned CellArgument = 2;
enum class RunKind : uint8_t { Record, Enter, Leave };
constexpr unsigned maxRunValues(RunKind Kind) {
  return Kind == RunKind::Record ? 5 : 4;
}

/// One container in an object. A list of them ends at one of `Size` 0.
struct Follow {
  static constexpr uint32_t Unguarded = UINT32_MAX;

  ExtentRule Extent;
  uint32_t Offset = 0;
  uint32_t Size = 0;
  /// The offset of the flag of the std::optional that holds it.
  uint32_t Guard = Unguarded;
  /// This many entries after it are the list for each of its elements.
  uint32_t Nested = 0;
  /// A view's value does not change with the memory that it looks at.
  uint32_t IsView = 0;
};

/// A variable that can change from elsewhere. In the frame, it is followed by
/// the last recorded bytes, padded to 8, and then by a hash for each container.
struct Watch {
  /// The watched variable that was declared before it, and is still alive.
  Watch *Outer;
  uint8_t *Address;
  uint64_t Size;
  const Follow *Containers;
  Watch *NextChanged;
  uint32_t Variable;
  uint32_t ComparedSize;
};

/// How a watch begins.
enum class WatchStart : uint32_t { Unset, AsItIs };
/// The watch hook's `Options` are a VariableId, and a WatchStart from this bit.
inline constexpr unsigned WatchStartShift = 31;

static_assert(offsetof(ThreadCursor, Chunk) == LSTRACE_THREAD_CHUNK);
static_assert(offsetof(ThreadCursor, Current) == LSTRACE_THREAD_CURRENT);
static_assert(offsetof(ChunkHeader, Block.Size) == LSTRACE_CHUNK_SIZE);
static_assert(offsetof(ChunkHeader, Used) == LSTRACE_CHUNK_USED);
static_assert(offsetof(ChunkHeader, Base) == LSTRACE_CHUNK_BASE);
static_assert(offsetof(Tracker, Call) == LSTRACE_TRACKER_CALL);
static_assert(offsetof(Tracker, Caller) == LSTRACE_TRACKER_CALLER);

#pragma GCC visibility push(default)
extern "C" {

/// These two do nothing if the call is the thread's current one, and keep every
/// register but rax and r11.
void LSTRACE_HOOK(switch_to)(const Tracker *Call);
void LSTRACE_HOOK(land_in)(const Tracker *Call);
void LSTRACE_HOOK(after_setjmp)(const Tracker *Call);
void LSTRACE_HOOK(after_vfork)(const Tracker *Call);
/// For `_Fork`, which runs no fork handlers.
void LSTRACE_HOOK(before_fork)();
void LSTRACE_HOOK(after_fork)();
uint64_t LSTRACE_HOOK(new_instance)();

/// `capture` takes memory that is surely readable. `Containers` may be null.
void LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                           const Follow *Containers);
void LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                  const Follow *Containers);
void LSTRACE_HOOK(capture_type_name)(const void *TypeInfo);

void LSTRACE_HOOK(watch)(Watch *Entry, Watch *Outer, void *Address,
                         uint64_t Size, uint32_t Options,
                         const Follow *Containers);
/// Notes a write that has been recorded already.
void LSTRACE_HOOK(refresh)(Watch *Entry, const void *Written, uint64_t Size);
/// Records a change, if there is one in those bytes.
void LSTRACE_HOOK(check)(Cell *Site, Watch *Entry, uint32_t Offset,
                         uint32_t Size);
/// Checks `Innermost` and those outside it. Bit N of `Skipped` passes over the
/// one that is N steps out.
void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped);
/// Records an alias, if `Target` is in one of those variables.
void LSTRACE_HOOK(alias)(Cell *Site, const Watch *Innermost,
                         const void *Target);

/// A dormant translation unit's constructor and destructor. `Memory` is whole
/// pages, where its code reads its switches.
void LSTRACE_HOOK(load_switches)(void *Memory, const SwitchesHeader *Image);
void LSTRACE_HOOK(unload_switches)(void *Memory);

void LSTRACE_HOOK(record_1_1)(uint64_t Wide, uint32_t Narrow, Cell *Run);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif

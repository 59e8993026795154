// A thread's LocalStateTracker: its chunk, and the slow path that renews it.
#ifndef LSTRACE_RUNTIME_THREAD_H
#define LSTRACE_RUNTIME_THREAD_H

#include "Process.h"
#include "format/Hooks.h"

namespace lstrace::runtime {

/// Always full, so it sends every record down the slow path.
extern constinit format::ChunkHeader FullChunk;

/// Call its functions with signals blocked. It is never torn down, so
/// destructors are traced.
struct Thread {
  /// Writes one record, of the size in its header. Returns its position.
  format::Token append(const void *Head, size_t HeadSize,
                       const void *Body = nullptr, size_t BodySize = 0);
  template <typename Record> format::Token append(const Record &Whole) {
    return append(&Whole, sizeof Whole);
  }

  /// Gives up its chunk. Calls that are still open were unwound.
  void end();

  void beforeFork();
  /// Lets go of the parent's trace, if this has become a forked child.
  void noticeFork();
  /// In the parent and in the child.
  void afterFork();

  format::ThreadCursor Cursor = {&FullChunk, 0};
  /// By a hash of an object's address: where its last Value record was in the
  /// chunk, in words.
  static constexpr size_t ValueSlots = 32;
  uint16_t LatestValues[ValueSlots] = {};
  uint32_t Pauses = 0;
  /// The pthread key's destructor will record the thread's end.
  bool EndIsWatched = false;
  bool HasFibers = false;
  bool HasPaused = false;
  /// This thread's share of the coroutine instance ids.
  uint64_t NextInstance = 0;
  /// The stack is readable from StackLow to StackTop, and not at StackFloor.
  uintptr_t StackLow = 0;
  uintptr_t StackTop = 0;
  uintptr_t StackFloor = 0;

  Pool::Lease Held;
  /// With `mode=all`, the chunk before it, which is still in the cache.
  Pool::Lease Spare;
  /// The open calls as of fork(), since the parent goes on writing its chunk.
  format::ChunkHeader *AtFork = nullptr;
  /// How many forks are under way: the pass and the runtime may both see one.
  uint32_t Forking = 0;
  uint32_t ForkingIn = 0;
  uint32_t Generation = 0;
  uint32_t Id = 0;
  uint32_t Serial = 0;
  uint64_t NextIndex = 0;
  format::Loss Lost = format::Loss::None;

private:
  format::ChunkHeader *chunkWithRoom(uint32_t Size);
  bool renewChunk();
  bool reuseChunk();
  void restate(const format::ChunkHeader *Previous);
  void publish();
  void dropForkCopy();
};

extern "C" [[gnu::visibility("default"), gnu::tls_model("initial-exec")]]
constinit thread_local Thread LSTRACE_HOOK(thread);

inline Thread &thisThread() { return LSTRACE_HOOK(thread); }

/// A builtin record's header and ticks.
template <typename Record> format::Moment moment(format::Builtin Id) {
  return {format::recordHeader(uint32_t(Id), sizeof(Record)), readTicks()};
}

/// Asks to be told of the thread's end, unless that could call malloc.
void watchThreadEnd(Thread &Self);

} // namespace lstrace::runtime

#endif

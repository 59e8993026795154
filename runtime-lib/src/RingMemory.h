// Maps the ring's groups as they are first needed. Once a trace is large, they
// come out of huge pages, which cost far less to allocate and to write.
#ifndef LSTRACE_RUNTIME_RINGMEMORY_H
#define LSTRACE_RUNTIME_RINGMEMORY_H

#include "TraceFile.h"

namespace lstrace::runtime {

class RingMemory {
public:
  void start(uint64_t RingSize) { Whole = Unmapped = RingSize; }
  /// Unmaps the groups that were never handed out. No other thread may be
  /// running.
  void stop();

  /// Null if the file cannot grow, or if another thread is just mapping the
  /// last of the ring.
  void *mapGroup(TraceFile &File, size_t Size);
  /// Gives a chunk its disk space, if its group was mapped without.
  bool reserve(TraceFile &File, void *Chunk, size_t Size);

private:
  /// What is left of the newest huge page, in one word.
  struct alignas(uint64_t) Remainder {
    uint64_t FirstPage : 53;
    uint64_t Pages : 10;
    /// A thread is mapping the next one.
    uint64_t IsAwaited : 1;
  };

  void *takeSpare(size_t Size);
  void mapHugePage(TraceFile &File);
  void *mapLazyGroup(TraceFile &File);
  bool spend(size_t Size);

  Remainder Spare = {};
  uint64_t Whole = 0;
  uint64_t Unmapped = 0;

  /// The first group takes disk space a chunk at a time, so that a short
  /// process pays for little.
  static constexpr size_t LazySize = 64 * SmallestPage;
  static constexpr size_t LazyUnit = LazySize / 16;
  char *LazyGroup = nullptr;
  uint64_t LazyOffset = 0;
  /// A bit for each of its pages.
  uint64_t ReservedPages = 0;
};

} // namespace lstrace::runtime

#endif

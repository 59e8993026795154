#include "WriteBehind.h"

#include <fcntl.h>

namespace lstrace::runtime {

/// Starts to write the range's dirty pages, and frees its clean ones. Returns
/// whether the last has gone. Unlike sync_file_range and cachestat, these calls
/// reach through overlayfs.
static bool evict(int Descriptor, uint64_t Start, uint64_t End) {
  systemCall(SYS_fadvise64, Descriptor, Start, End - Start,
             POSIX_FADV_DONTNEED);
  uint8_t IsCached = 1;
  if (void *Last =
          mapMemory(pageSize(), MAP_SHARED, Descriptor, End - pageSize())) {
    systemCall(SYS_mincore, Last, pageSize(), &IsCached);
    unmapMemory(Last, pageSize());
  }
  return !(IsCached & 1);
}

void WriteBehind::advance(TraceFile &File) {
  constexpr uint64_t Step = 4 << 20;
  constexpr uint64_t MaxWindow = 32 << 20;
  uint64_t Size = loadAcquire(File.header()->End) / Step * Step;
  // The exchange keeps other threads out until the store below.
  if (uint64_t Due = loadAcquire(NextLook);
      Size <= Due || !compareExchange(NextLook, Due, UINT64_MAX))
    return;
  int Descriptor = File.descriptor();
  if (Start == End || evict(Descriptor, Start, End)) {
    Start = End;
    End = min(Size, Start + MaxWindow);
    evict(Descriptor, Start, End);
  }
  storeRelease(NextLook, Size);
}

} // namespace lstrace::runtime

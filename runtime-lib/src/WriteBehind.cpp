#include "WriteBehind.h"

#include <fcntl.h>

namespace lstrace::runtime {

/// False too on a kernel that cannot tell, which is one before Linux 6.5.
static bool isWrittenBack(int Descriptor, uint64_t Offset, uint64_t Size) {
  constexpr long CacheStat = 451;
  const uint64_t Range[] = {Offset, Size};
  struct {
    uint64_t Cached, Dirty, UnderWriteback, Evicted, RecentlyEvicted;
  } Pages = {};
  return !systemCall(CacheStat, Descriptor, Range, &Pages, 0) &&
         !Pages.UnderWriteback;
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
  if (isWrittenBack(Descriptor, Start, max<uint64_t>(End - Start, 1))) {
    if (Start < End)
      systemCall(SYS_fadvise64, Descriptor, Start, End - Start,
                 POSIX_FADV_DONTNEED);
    Start = End;
    End = min(Size, Start + MaxWindow);
    systemCall(SYS_sync_file_range, Descriptor, Start, End - Start,
               SYNC_FILE_RANGE_WRITE);
  }
  storeRelease(NextLook, Size);
}

} // namespace lstrace::runtime

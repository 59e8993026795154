#include "RingMemory.h"

namespace lstrace::runtime {

void RingMemory::stop() {
  if (Spare.Pages)
    systemCall(SYS_munmap, Spare.FirstPage * PageSize, Spare.Pages * PageSize);
  Spare = {};
}

bool RingMemory::spend(size_t Size) {
  for (uint64_t Left = loadAcquire(Unmapped); Left >= Size;)
    if (compareExchange(Unmapped, Left, Left - Size))
      return true;
  return false;
}

void *RingMemory::takeSpare(size_t Size) {
  uint64_t Pages = Size / PageSize;
  for (Remainder Left = loadAcquire(Spare); Left.Pages;)
    if (compareExchange(
            Spare, Left,
            Remainder{Left.FirstPage + Pages, Left.Pages - Pages, false}))
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<void *>(Left.FirstPage * PageSize);
  return nullptr;
}

void RingMemory::mapHugePage(TraceFile &File) {
  Remainder Left = loadAcquire(Spare);
  if (Left.Pages || Left.IsAwaited || !File.endsAtHugePage() ||
      !compareExchange(Spare, Left, Remainder{0, 0, true}))
    return;
  bool Fits = spend(HugePageSize);
  void *Page = Fits ? File.mapHugeBlock() : nullptr;
  if (Fits && !Page)
    fetchAdd(Unmapped, HugePageSize);
  storeRelease(Spare, Remainder{reinterpret_cast<uintptr_t>(Page) / PageSize,
                                Page ? HugePageSize / PageSize : 0, false});
}

void *RingMemory::mapGroup(TraceFile &File, size_t Size) {
  mapHugePage(File);
  if (void *Group = takeSpare(Size))
    return Group;
  return spend(Size) ? File.mapBlock(Size) : nullptr;
}

} // namespace lstrace::runtime

#include "RingMemory.h"

#include "SafeRead.h"

namespace lstrace::runtime {

void RingMemory::stop() {
  if (Spare.Pages)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    unmapMemory(reinterpret_cast<void *>(Spare.FirstPage * SmallestPage),
                Spare.Pages * SmallestPage);
  *this = {};
}

bool RingMemory::spend(size_t Size) {
  for (uint64_t Left = loadAcquire(Unmapped); Left >= Size;)
    if (compareExchange(Unmapped, Left, Left - Size))
      return true;
  return false;
}

void *RingMemory::takeSpare(size_t Size) {
  uint64_t Pages = Size / SmallestPage;
  for (Remainder Left = loadAcquire(Spare); Left.Pages;)
    if (compareExchange(
            Spare, Left,
            Remainder{Left.FirstPage + Pages, Left.Pages - Pages, false}))
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<void *>(Left.FirstPage * SmallestPage);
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
  storeRelease(Spare,
               Remainder{reinterpret_cast<uintptr_t>(Page) / SmallestPage,
                         Page ? HugePageSize / SmallestPage : 0, false});
}

void *RingMemory::mapLazyGroup(TraceFile &File) {
  LazyOffset = File.place(LazySize);
  auto *Group = static_cast<char *>(File.mapAt(LazyOffset, LazySize));
  storeRelease(LazyGroup, Group);
  // The pool looks at its first unit before it hands that out.
  return Group && reserve(File, Group, LazyUnit) ? Group : nullptr;
}

bool RingMemory::reserve(TraceFile &File, void *Chunk, size_t Size) {
  size_t Offset = reinterpret_cast<uintptr_t>(Chunk) -
                  reinterpret_cast<uintptr_t>(loadAcquire(LazyGroup));
  if (Offset >= LazySize)
    return true;
  // Chunks are handed out in order, so the pages that it lacks are its last.
  size_t Page = Offset / SmallestPage, End = (Offset + Size) / SmallestPage;
  while (Page < End && loadAcquire(ReservedPages) >> Page & 1)
    ++Page;
  if (Page == End)
    return true;
  if (!File.reserve(LazyOffset + Page * SmallestPage,
                    (End - Page) * SmallestPage))
    return false;
  __atomic_fetch_or(&ReservedPages, UINT64_MAX >> (64 - (End - Page)) << Page,
                    __ATOMIC_RELEASE);
  return true;
}

void *RingMemory::mapGroup(TraceFile &File, size_t Size) {
  // Two chunks that shared a page could not reserve it apart. An emulator of
  // larger pages maps nothing past a file's end.
  bool MayBeLazy =
      pageSize() == SmallestPage || (pageSize() <= LazyUnit && !isEmulated());
  if (uint64_t Untouched = Whole;
      Size == LazySize && MayBeLazy &&
      compareExchange(Unmapped, Untouched, Whole - Size))
    return mapLazyGroup(File);
  mapHugePage(File);
  if (void *Group = takeSpare(Size))
    return Group;
  return spend(Size) ? File.mapBlock(Size) : nullptr;
}

} // namespace lstrace::runtime

#include "flow/Shadow.h"

#include "Warnings.h"

namespace lstrace::runtime {

/// Address space, of which only the pages that are written take memory.
template <typename T> static T *reserveOnce(T *&Place, size_t Count) {
  static bool HasFailed;
  T *Known = loadAcquire(Place);
  if (Known || loadAcquire(HasFailed))
    return Known;
  size_t Size = Count * sizeof(T);
  auto *New = static_cast<T *>(
      mapMemory(Size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE));
  if (!New) {
    SignalsBlocked Blocked;
    if (!__atomic_exchange_n(&HasFailed, true, __ATOMIC_RELAXED))
      warn("no address space is left for flow; values will seem to come from "
           "outside");
    return nullptr;
  }
  systemCall(SYS_madvise, New, Size, MADV_NOHUGEPAGE);
  systemCall(SYS_madvise, New, Size, MADV_DONTDUMP);
  if (compareExchange(Place, Known, New))
    return New;
  unmapMemory(static_cast<void *>(New), Size);
  return Known;
}

[[gnu::cold]] ShadowWord *Shadow::mapRegion(uintptr_t Address) {
  if (ShadowWord **All = reserveOnce(Regions, RegionCount))
    reserveOnce(All[Address / RegionBytes % RegionCount],
                RegionBytes / WordBytes);
  return find(Address);
}

static void clearInRegion(ShadowWord *First, size_t Count) {
  constexpr size_t WorthASystemCall = 8192;
  if (Count < WorthASystemCall)
    return Shadow::clear(First, First + Count);
  auto Start = reinterpret_cast<uintptr_t>(First);
  uintptr_t PagesStart = alignUp(Start, pageSize());
  uintptr_t PagesEnd = reinterpret_cast<uintptr_t>(First + Count) & -pageSize();
  size_t WordsBefore = (PagesStart - Start) / sizeof *First;
  size_t WordsToEnd = (PagesEnd - Start) / sizeof *First;
  Shadow::clear(First, First + WordsBefore + 1);
  Shadow::clear(First + WordsToEnd, First + Count);
  // This fails on locked memory.
  if (systemCall(SYS_madvise, PagesStart, PagesEnd - PagesStart, MADV_DONTNEED))
    Shadow::clear(First, First + Count);
}

void Shadow::clear(uintptr_t Start, uintptr_t End) {
  while (Start < End) {
    uintptr_t Size = min(End - Start, RegionBytes - Start % RegionBytes);
    if (ShadowWord *First = find(Start))
      clearInRegion(First, Size / WordBytes);
    Start += Size;
  }
}

} // namespace lstrace::runtime

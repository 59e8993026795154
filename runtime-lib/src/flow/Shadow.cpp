#include "flow/Shadow.h"

#include "Warnings.h"

#include <sys/resource.h>
#include <sys/single_threaded.h>

using namespace lstrace::format;

namespace lstrace::runtime {

/// Under `ulimit -v`, most of the address space stays the program's.
static bool mayReserve(size_t Size) {
  constexpr size_t ShareOfLimit = 3;
  static size_t Reserved;
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  systemCall(SYS_prlimit64, 0, RLIMIT_AS, nullptr, &Limit);
  return fetchAdd(Reserved, Size) + Size <= Limit.rlim_cur / ShareOfLimit;
}

/// Maps address space, of which only the pages that are written take memory.
/// Returns null on failure.
template <typename T> static T *reserveOnce(T *&Place, size_t Count) {
  static bool HasFailed;
  T *Known = loadAcquire(Place);
  if (Known || loadAcquire(HasFailed))
    return Known;
  size_t Size = Count * sizeof(T);
  auto *New = static_cast<T *>(
      mayReserve(Size)
          ? mapMemory(Size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)
          : nullptr);
  if (!New) {
    __atomic_store_n(&HasFailed, true, __ATOMIC_RELAXED);
    return nullptr;
  }
  systemCall(SYS_madvise, New, Size, MADV_NOHUGEPAGE);
  systemCall(SYS_madvise, New, Size, MADV_DONTDUMP);
  if (compareExchange(Place, Known, New))
    return New;
  unmapMemory(static_cast<void *>(New), Size);
  return Known;
}

Shadow::Region *Shadow::makeRegion(uintptr_t Address) {
  storeRelease(IsInUse, true);
  reserveOnce(groupOf(Address), RegionsInGroup);
  return findRegion(Address);
}

[[gnu::cold]] ShadowWord *Shadow::mapWords(uintptr_t Address) {
  static bool HasWarned;
  if (Region *Holder = makeRegion(Address);
      (!Holder || !reserveOnce(Holder->Words, 1)) &&
      !__atomic_exchange_n(&HasWarned, true, __ATOMIC_RELAXED)) {
    SignalsBlocked Blocked;
    warn("no address space is left for flow; some values will seem to come "
         "from outside");
  }
  return find(Address);
}

bool Shadow::split(ShadowWord &Word, uintptr_t Address) {
  // ShadowBytes take 8 times the memory that they describe, so 128 MB at most.
  constexpr unsigned MostSplitRegions = 64;
  static unsigned SplitRegions;
  Region &Holder = *findRegion(Address);
  if (!loadAcquire(Holder.Bytes)) [[unlikely]] {
    if (loadAcquire(SplitRegions) >= MostSplitRegions ||
        !reserveOnce(Holder.Bytes, RegionBytes))
      return false;
    fetchAdd(SplitRegions, 1);
  }
  // Another thread may be writing another byte of this word. An atomic store
  // holds the lock of its own address already, so this takes the next one.
  uintptr_t Lock = Address + 16;
  bool MayRace = !__libc_single_threaded;
  if (MayRace)
    lockShadow(Lock);
  if (ShadowWord Whole = Word; !Whole.isSplit()) {
    ShadowByte *Bytes = findByte(Address / WordBytes * WordBytes);
    for (size_t Index = 0; Index < WordBytes; ++Index)
      Bytes[Index] = {advanced(Whole.First, Index),
                      uint8_t(Whole.Bytes >> 8 * Index)};
    __atomic_thread_fence(__ATOMIC_RELEASE);
    Word.First = SplitLabel;
  }
  if (MayRace)
    unlockShadow(Lock);
  return true;
}

/// Gives the pages that lie wholly within the items back to the system, which
/// makes them zero. Returns false for locked memory, which cannot be given.
template <typename T> static bool release(T *First, size_t Count) {
  uintptr_t Start = alignUp(reinterpret_cast<uintptr_t>(First), pageSize());
  uintptr_t End = reinterpret_cast<uintptr_t>(First + Count) & -pageSize();
  return Start < End &&
         !systemCall(SYS_madvise, Start, End - Start, MADV_DONTNEED);
}

void Shadow::clear(uintptr_t Start, uintptr_t End) {
  constexpr size_t WorthASystemCall = 64 << 10;
  for (size_t Size; Start < End; Start += Size) {
    Size = min(End - Start, restOfRegion(Start));
    ShadowWord *First = find(Start);
    if (!First)
      continue;
    ShadowWord *Last = First + Size / WordBytes;
    if (Size < WorthASystemCall || !release(First, Last - First)) {
      clear(First, Last);
      continue;
    }
    size_t WordsInPage = pageSize() / sizeof *First + 1;
    clear(First, First + WordsInPage);
    clear(Last - WordsInPage, Last);
    release(findBlockSize(Start), Size / BlockAlignment);
    if (findRegion(Start)->Bytes)
      release(findByte(Start), Size);
  }
}

void Shadow::setReadOnly(uintptr_t Start, uintptr_t End, bool IsReadOnly) {
  Start = alignUp(Start, SmallestPage);
  for (size_t Size; Start + SmallestPage <= End; Start += Size) {
    Size = min(End - Start, restOfRegion(Start));
    uint64_t Pages = UINT64_MAX >> (64 - Size / SmallestPage)
                                       << Start % RegionBytes / SmallestPage;
    Region *Holder = IsReadOnly ? makeRegion(Start) : findRegion(Start);
    if (Holder && IsReadOnly)
      __atomic_fetch_or(&Holder->ReadOnlyPages, Pages, __ATOMIC_RELAXED);
    else if (Holder && Holder->ReadOnlyPages & Pages)
      __atomic_fetch_and(&Holder->ReadOnlyPages, ~Pages, __ATOMIC_RELAXED);
  }
}

uint32_t *Shadow::findBlockSize(uintptr_t Address) {
  return find(Address)
             ? &findRegion(Address)
                    ->Words->BlockSizes[Address % RegionBytes / BlockAlignment]
             : nullptr;
}

size_t Shadow::blockSize(uintptr_t Address) {
  const uint32_t *Size =
      Address % BlockAlignment ? nullptr : findBlockSize(Address);
  return Size ? *Size : 0;
}

void Shadow::setBlockSize(uintptr_t Address, size_t Size) {
  if (Address % BlockAlignment == 0 && make(Address))
    *findBlockSize(Address) = Size <= UINT32_MAX ? Size : 0;
}

static bool &lockOf(uintptr_t Address) {
  constexpr size_t CacheLine = 64, Stripes = 251;
  alignas(CacheLine) static bool Locks[Stripes * CacheLine];
  return Locks[Address / 16 % Stripes * CacheLine];
}

void lockShadow(uintptr_t Address) {
  // The holder may be the code that this signal handler has interrupted, or a
  // thread that a fork has left behind. Then the lock is taken anyway.
  constexpr unsigned MostTries = 2000, TriesBeforeYielding = 100;
  for (unsigned Try = 0;
       Try < MostTries &&
       __atomic_exchange_n(&lockOf(Address), true, __ATOMIC_ACQUIRE);
       ++Try)
    if (Try >= TriesBeforeYielding)
      systemCall(SYS_sched_yield);
}

void unlockShadow(uintptr_t Address) { storeRelease(lockOf(Address), false); }

} // namespace lstrace::runtime

#include "TrustedMemory.h"

#include "SafeRead.h"
#include "SanitizerHeap.h"
#include "SealedMemory.h"
#include "Thread.h"

#include <elf.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void *__libc_stack_end;
extern "C" void *__curbrk;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace lstrace::runtime {
namespace {

struct Range {
  uintptr_t Start = 0;
  uintptr_t End = 0;

  bool holds(uintptr_t Address, size_t Size) const {
    return Address >= Start && Address < End && Size <= End - Address;
  }
};

enum class Survey : uint8_t { Pointless, Due, Begun, Done } Surveyed;
Range Segments[8];
uintptr_t HeapStart = UINTPTR_MAX;
bool ArenasKeepPages;

/// The `start_brk` field of /proc/self/stat.
uintptr_t findHeapStart() {
  static char Status[1024];
  Text Fields = Text(Status, readFile("/proc/self/stat", Status, sizeof Status))
                    .afterLast(')');
  for (int Field = 2; Field < 47 && Fields.Size; Fields = Fields.from(1))
    Field += Fields.Data[0] == ' ';
  uint64_t Start;
  return Fields.takeNumber(Start) && Start ? Start : UINTPTR_MAX;
}

void findSegments() {
  const auto *Headers =
      reinterpret_cast<const Elf64_Phdr *>(getauxval(AT_PHDR));
  uintptr_t Bias = 0;
  Range *Next = Segments;
  for (const auto *Header = Headers; Header < Headers + getauxval(AT_PHNUM);
       ++Header) {
    if (Header->p_type == PT_PHDR)
      Bias = reinterpret_cast<uintptr_t>(Headers) - Header->p_vaddr;
    uintptr_t Start = Bias + Header->p_vaddr;
    // A static PIE has no PT_PHDR, so its bias is not known.
    if (Header->p_type == PT_LOAD && Header->p_flags & PF_R &&
        Next < Segments + 8 && (Bias || Header->p_vaddr >= 1 << 20))
      *Next++ = {Start, Start + Header->p_memsz};
  }
}

[[gnu::cold, gnu::noinline]] void survey() {
  Survey Expected = Survey::Due;
  SignalsBlocked Blocked;
  if (!compareExchange(Surveyed, Expected, Survey::Begun))
    return;
  findSegments();
  HeapStart = findHeapStart();
  // Otherwise glibc makes the unused end of an arena's heap unreadable again.
  char Overcommit;
  ArenasKeepPages =
      !getauxval(AT_SECURE) &&
      readFile("/proc/sys/vm/overcommit_memory", &Overcommit, 1) &&
      Overcommit != '2';
  storeRelease(Surveyed, Survey::Done);
}

/// glibc's malloc serves each thread but the main one from an arena. An arena
/// lies in the first of its heaps, so that heap is never unmapped.
bool isInArena(uintptr_t Address, size_t Size) {
  struct HeapHeader {
    uintptr_t Arena, EarlierHeap, UsedSize, ReadableSize, PageSize, Padding;
  } Header;
  constexpr uintptr_t HeapAlignment = 64 << 20, IsNoHeap = 1;
  constexpr size_t Remembered = 256;
  static uintptr_t Asked[Remembered];
  uintptr_t Start = Address & -HeapAlignment;
  uintptr_t &Answer = Asked[Address / HeapAlignment % Remembered];
  if (!ArenasKeepPages || !Start || loadAcquire(Answer) == (Start | IsNoHeap))
    return false;
  if (loadAcquire(Answer) != Start) {
    bool IsFirstHeap =
        copyByKernel(Start, sizeof Header, &Header) == sizeof Header &&
        Header.Arena == Start + sizeof Header && !Header.EarlierHeap &&
        Header.UsedSize <= HeapAlignment &&
        Header.ReadableSize <= HeapAlignment;
    storeRelease(Answer, IsFirstHeap ? Start : Start | IsNoHeap);
    if (!IsFirstHeap)
      return false;
  }
  const auto &Live = *reinterpret_cast<const HeapHeader *>(Start);
  return Range{Start, Start + loadAcquire(Live.ReadableSize)}.holds(Address,
                                                                    Size);
}

uintptr_t stackTop() {
  // glibc puts any other thread's control block at the top of its stack.
  bool IsMain = TheProcess.threadId() == TheProcess.Id;
  return reinterpret_cast<uintptr_t>(IsMain ? __libc_stack_end
                                            : threadPointer());
}

/// Finds out whether the stack pointer is on the thread's own stack, and not on
/// a fiber's: all that lies between it and the top must be readable.
[[gnu::cold, gnu::noinline]] bool extendStack(Thread &Self, uintptr_t Here) {
  constexpr uintptr_t LargestStep = 8 << 20;
  constexpr int PopulateRead = 22;
  uintptr_t Page = Here & -pageSize();
  if (!Self.StackTop)
    Self.StackTop = stackTop();
  uintptr_t Known = Self.StackLow ? Self.StackLow : Self.StackTop;
  if (Self.StackLow && Here >= Known)
    return true;
  if (Page <= Self.StackFloor || Known - Page > LargestStep)
    return false;
  if (systemCall(SYS_madvise, Page, Known - Page, PopulateRead)) {
    Self.StackFloor = Page;
    return false;
  }

  storeRelease(Self.StackLow, Page);
  return true;
}

} // namespace

void trustProgramMemory() { storeRelease(Surveyed, Survey::Due); }

static bool isInProgramMemory(uintptr_t Address, size_t Size) {
  if (loadAcquire(Surveyed) == Survey::Due)
    survey();
  if (loadAcquire(Surveyed) != Survey::Done)
    return false;
  // With two threads, one could shrink the heap while the other reads.
  if (__libc_single_threaded &&
      Range{HeapStart, reinterpret_cast<uintptr_t>(__curbrk)}.holds(Address,
                                                                    Size))
    return true;
  for (const Range &Segment : Segments)
    if (Segment.holds(Address, Size))
      return true;
  return isInArena(Address, Size);
}

bool isSurelyReadable(uintptr_t Address, size_t Size) {
  if (mayBeSealed(Address, Size))
    return false;
  Thread &Self = thisThread();
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  bool KnowsStack = Self.StackLow && Here >= Self.StackLow;
  return (KnowsStack && Range{Here, Self.StackTop}.holds(Address, Size)) ||
         isInProgramMemory(Address, Size) || isInSanitizerHeap(Address, Size) ||
         (!KnowsStack && Address >= Here && extendStack(Self, Here) &&
          Range{Here, Self.StackTop}.holds(Address, Size));
}

} // namespace lstrace::runtime

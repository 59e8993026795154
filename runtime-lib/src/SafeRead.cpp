#include "SafeRead.h"

#include "Thread.h"
#include "Words.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>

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

/// Spans all that the program has made unreadable with mprotect. The start is
/// inverted, so that both ends only rise.
uintptr_t SealedStartInverted = 0;
uintptr_t SealedEnd = 0;

enum class Survey : uint8_t { NotBegun, Begun, Done } Surveyed;
Range Segments[8];
uintptr_t HeapStart = UINTPTR_MAX;

} // namespace

// Guard pages get put in the heap, the stack and static arrays, so the runtime
// has to see this call to trust any of them.
extern "C" int lstraceProtect(void *Address, size_t Size, int Access) noexcept {
  auto Start = reinterpret_cast<uintptr_t>(Address);
  if (!(Access & PROT_READ)) {
    raiseTo(SealedStartInverted, ~Start);
    raiseTo(SealedEnd, Start + alignUp(Size, PageSize));
  }
  long Result = systemCall(SYS_mprotect, Address, Size, Access);
  if (Result)
    errno = int(-Result);
  return Result ? -1 : 0;
}
extern "C"
    [[gnu::weak, gnu::alias("lstraceProtect"), gnu::visibility("default")]] int
    mprotect(void *, size_t, int) noexcept;

namespace {

/// The `start_brk` field of /proc/self/stat.
uintptr_t findHeapStart() {
  static char Status[1024];
  long File = systemCall(SYS_open, "/proc/self/stat", O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return UINTPTR_MAX;
  long Size = systemCall(SYS_read, File, Status, sizeof Status);
  systemCall(SYS_close, File);
  Text Fields = Text(Status, max(Size, 0L)).afterLast(')');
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
    // A static PIE has no PT_PHDR, so the bias is checked by a read.
    uint8_t Byte;
    if (Header->p_type == PT_LOAD && Header->p_flags & PF_R &&
        Next < Segments + 8 && (Bias || Header->p_vaddr >= 1 << 20) &&
        copyThroughKernel(Start, 1, &Byte))
      *Next++ = {Start, Start + Header->p_memsz};
  }
}

[[gnu::cold, gnu::noinline]] void survey() {
  Survey Expected = Survey::NotBegun;
  SignalsBlocked Blocked;
  if (!compareExchange(Surveyed, Expected, Survey::Begun))
    return;
  // A runtime that came with dlopen sees no call of mprotect.
  auto *volatile Called = mprotect;
  if (Called == lstraceProtect) {
    findSegments();
    HeapStart = findHeapStart();
  }
  storeRelease(Surveyed, Survey::Done);
}

uintptr_t stackTop() {
  // glibc puts any other thread's control block at the top of its stack.
  bool IsMain = systemCall(SYS_gettid) == systemCall(SYS_getpid);
  return reinterpret_cast<uintptr_t>(IsMain ? __libc_stack_end
                                            : threadPointer());
}

/// Finds out whether the stack pointer is on the thread's own stack, and not on
/// a fiber's: all that lies between it and the top must be readable.
[[gnu::cold, gnu::noinline]] bool extendStack(Thread &Self, uintptr_t Here) {
  constexpr uintptr_t LargestStep = 8 << 20;
  constexpr int PopulateRead = 22;
  uintptr_t Page = Here & -PageSize;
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

/// For a stack that has grown, and for the first call.
[[gnu::cold, gnu::noinline]] static bool learnOf(uintptr_t Address, size_t Size,
                                                 uintptr_t Here) {
  Thread &Self = thisThread();
  if (loadAcquire(Surveyed) != Survey::Done)
    survey();
  return Address >= Here && extendStack(Self, Here) &&
         Range{Here, Self.StackTop}.holds(Address, Size);
}

bool isSurelyReadable(uintptr_t Address, size_t Size) {
  if (Address < loadAcquire(SealedEnd) &&
      Address + Size > ~loadAcquire(SealedStartInverted))
    return false;
  Thread &Self = thisThread();
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  bool KnowsStack = Self.StackLow && Here >= Self.StackLow;
  if (KnowsStack && Range{Here, Self.StackTop}.holds(Address, Size))
    return true;
  if (loadAcquire(Surveyed) != Survey::Done)
    return learnOf(Address, Size, Here);
  // With two threads, one could shrink the heap while the other reads.
  if (__libc_single_threaded &&
      Range{HeapStart, reinterpret_cast<uintptr_t>(__curbrk)}.holds(Address,
                                                                    Size))
    return true;
  for (const Range &Segment : Segments)
    if (Segment.holds(Address, Size))
      return true;
  return !KnowsStack && learnOf(Address, Size, Here);
}

size_t copySafely(uintptr_t Address, size_t Size, uint8_t *Buffer) {
  if (!isSurelyReadable(Address, Size))
    return copyThroughKernel(Address, Size, Buffer);
  copyWords(Buffer, reinterpret_cast<const uint8_t *>(Address), Size);
  return Size;
}

size_t copyThroughKernel(uintptr_t Address, size_t Size, uint8_t *Buffer) {
  if (Address < LowestAddress || Address >= AddressLimit)
    return 0;
  iovec To = {Buffer, Size};
  iovec From = {reinterpret_cast<void *>(Address), Size};
  // By the thread's id, which stays valid after the main thread has exited.
  uint32_t Self = thisThread().Id;
  return max(systemCall(SYS_process_vm_readv,
                        Self ? Self : systemCall(SYS_gettid), &To, 1, &From, 1,
                        0),
             0L);
}

} // namespace lstrace::runtime

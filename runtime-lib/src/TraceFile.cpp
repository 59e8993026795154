#include "TraceFile.h"

#include "Contract.h"
#include "Warnings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>

using namespace lstrace::format;

namespace lstrace::runtime {

static constexpr size_t LargeBlock = 256 << 10;

template <typename T> static Text bytesOf(const T &Object) {
  return {reinterpret_cast<const char *>(&Object), sizeof Object};
}

/// Moves a descriptor high up, so that the program's own get the numbers that
/// they would get untraced.
static int outOfTheWay(int Descriptor) {
  rlimit Limit = {0, 0};
  systemCall(SYS_getrlimit, RLIMIT_NOFILE, &Limit);
  long High = systemCall(SYS_fcntl, Descriptor, F_DUPFD_CLOEXEC,
                         min<rlim_t>(Limit.rlim_cur, 1024) * 31 / 32);
  if (High < 0)
    return Descriptor;
  systemCall(SYS_close, Descriptor);
  return int(High);
}

bool TraceFile::create(const FileHeader &First) {
  long Error =
      Name.isFull() ? -ENAMETOOLONG : createPrivateFile(Name.terminated());
  if (Error >= 0) {
    Descriptor = outOfTheWay(int(Error));
    struct stat Created;
    systemCall(SYS_fstat, Descriptor, &Created);
    Device = Created.st_dev;
    Inode = Created.st_ino;
    Error = writeAt(DescriptorOffset, HeaderSize - DescriptorOffset,
                    bytesOf(TheDescriptor));
    if (!Error)
      Error = writeAt(0, DescriptorOffset, bytesOf(First));
    if (!Error) {
      Header = static_cast<FileHeader *>(
          mapMemory(HeaderSize, MAP_SHARED, Descriptor));
      Error = -ENOMEM;
    }
    if (!Header) {
      systemCall(SYS_unlink, Name.terminated());
      systemCall(SYS_close, Descriptor);
    }
  }
  if (!Header)
    warn("cannot create ", Name.text(), ": ", describeError(int(-Error)),
         "; nothing is recorded");
  NextOffset = HeaderSize;
  IsFull = !Header;
  return Header;
}

void TraceFile::abandon() {
  if (!Header)
    return;
  if (isOurs(Descriptor))
    systemCall(SYS_close, Descriptor);
  systemCall(SYS_munmap, Header, HeaderSize);
  Header = nullptr;
}

void TraceFile::noteLoss(Loss Cause) {
  if (Header)
    __atomic_fetch_or(&Header->Losses, 1U << unsigned(Cause), __ATOMIC_RELAXED);
}

bool TraceFile::isOurs(int Candidate) const {
  struct stat Found;
  return systemCall(SYS_fstat, Candidate, &Found) == 0 &&
         Found.st_dev == Device && Found.st_ino == Inode;
}

int TraceFile::descriptor() {
  int Known = loadAcquire(Descriptor);
  if (isOurs(Known))
    return Known;
  int Opened = int(systemCall(SYS_open, Name.terminated(),
                              O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (Opened < 0)
    return Opened;
  Opened = outOfTheWay(Opened);
  if (!isOurs(Opened)) {
    systemCall(SYS_close, Opened);
    return -ESTALE;
  }
  // A thread that loses this race leaks one descriptor, which may be in use.
  storeRelease(Descriptor, Opened);
  return Opened;
}

// Writing zeros is the one way to reserve space that every file system has. A
// store to a mapped hole on a full disk would be a SIGBUS.
long TraceFile::writeAt(uint64_t Offset, size_t Size, Text Head, Text Body) {
  static char Zeros[LargeBlock];
  int File = descriptor();
  if (File < 0)
    return File;
  for (size_t Done = 0; Done < Size;) {
    size_t Padding = min(Size - Done - Head.Size - Body.Size, sizeof Zeros);
    const Text Parts[] = {Head, Body, {Zeros, Padding}};
    long Result = systemCall(SYS_pwritev, File, Parts, 3, Offset + Done, 0);
    cancelSignalOfWrite(Result);
    if (Result <= 0)
      return Result ? Result : -ENOSPC;
    Done += Result;
    size_t OfHead = min<size_t>(Result, Head.Size);
    Head = Head.from(OfHead);
    Body = Body.from(min(Result - OfHead, Body.Size));
  }
  return 0;
}

// An aligned block gets one large page in the kernel's cache, which makes it
// much cheaper to write. The holes that this leaves are few.
uint64_t TraceFile::place(size_t Size) {
  constexpr uint32_t MaxHoles = 4;
  uint64_t Next = loadAcquire(NextOffset);
  if (Size == LargeBlock && Next > Size && Next % Size &&
      fetchAdd(Holes, 1) < MaxHoles)
    raiseTo(NextOffset, alignUp(Next, Size));
  return fetchAdd(NextOffset, Size);
}

long TraceFile::allocate(uint64_t Offset, size_t Size) {
  long Error = systemCall(SYS_fallocate, descriptor(), 0, Offset, Size);
  cancelSignalOfWrite(Error);
  return Error;
}

void TraceFile::stopGrowing(long Error) {
  if (!__atomic_exchange_n(&IsFull, true, __ATOMIC_ACQ_REL))
    warn("cannot extend ", Name.text(), ": ", describeError(int(-Error)),
         "; the trace will have gaps");
}

void *TraceFile::mapBlock(size_t Size, uint64_t *PlacedAt) {
  if (isFull())
    return nullptr;
  uint64_t Offset = place(Size);
  if (PlacedAt)
    *PlacedAt = Offset;
  long Error = writeAt(Offset, Size);
  void *Block =
      Error ? nullptr : mapMemory(Size, MAP_SHARED, descriptor(), Offset);
  if (Block)
    raiseTo(Header->End, Offset + Size);
  else
    stopGrowing(Error ? Error : -ENOMEM);
  return Block;
}

void *TraceFile::mapHugeBlock() {
  if (isFull())
    return nullptr;
  uint64_t Offset = place(HugePageSize);
  void *Block = allocate(Offset, HugePageSize)
                    ? nullptr
                    : mapMemory(HugePageSize, MAP_SHARED, descriptor(), Offset);
  if (Block) {
    systemCall(SYS_madvise, Block, HugePageSize, MADV_HUGEPAGE);
    // This fails where a store would raise SIGBUS.
    if (!systemCall(SYS_madvise, Block, HugePageSize, MADV_POPULATE_WRITE)) {
      raiseTo(Header->End, Offset + HugePageSize);
      return Block;
    }
    systemCall(SYS_munmap, Block, HugePageSize);
  }
  // Smaller blocks may still fit there.
  uint64_t End = Offset + HugePageSize;
  compareExchange(NextOffset, End, Offset);
  return nullptr;
}

uint64_t TraceFile::writeBlock(const void *Head, size_t HeadSize,
                               const void *Body, size_t BodySize) {
  if (isFull())
    return 0;
  size_t Size = blockSize(HeadSize + BodySize);
  uint64_t Offset = place(Size);
  // A write to space that is allocated already is quicker.
  if (Size == LargeBlock)
    allocate(Offset, Size);
  if (long Error =
          writeAt(Offset, Size, {static_cast<const char *>(Head), HeadSize},
                  {static_cast<const char *>(Body), BodySize})) {
    stopGrowing(Error);
    systemCall(SYS_fallocate, descriptor(),
               FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, Offset, Size);
    return 0;
  }
  raiseTo(Header->End, Offset + Size);
  return Offset;
}

} // namespace lstrace::runtime

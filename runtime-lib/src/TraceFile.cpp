#include "TraceFile.h"

#include "Contract.h"
#include "Warnings.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/statfs.h>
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
  systemCall(SYS_prlimit64, 0, RLIMIT_NOFILE, 0, &Limit);
  long High = systemCall(SYS_fcntl, Descriptor, F_DUPFD_CLOEXEC,
                         min<rlim_t>(Limit.rlim_cur, 1024) * 31 / 32);
  if (High < 0)
    return Descriptor;
  systemCall(SYS_close, Descriptor);
  return int(High);
}

static bool copiesOnWrite(int Descriptor) {
  constexpr uint32_t Zfs = 0x2fc12fc1, Bcachefs = 0xca451a4e;
  struct statfs Disk;
  if (systemCall(SYS_fstatfs, Descriptor, &Disk))
    return false;
  uint32_t Kind = Disk.f_type;
  return Kind == BTRFS_SUPER_MAGIC || Kind == Zfs || Kind == Bcachefs;
}

/// Of those, btrfs can be told not to, until it takes a snapshot.
static void overwriteInPlace(int Descriptor) {
  int Flags = 0;
  systemCall(SYS_ioctl, Descriptor, FS_IOC_GETFLAGS, &Flags);
  Flags = (Flags | FS_NOCOW_FL) & ~(FS_COMPR_FL | FS_NOCOMP_FL);
  systemCall(SYS_ioctl, Descriptor, FS_IOC_SETFLAGS, &Flags);
}

bool TraceFile::create(const FileHeader &First) {
  uint64_t FirstBlock = alignUp(HeaderSize, pageSize());
  long Error =
      Name.isFull() ? -ENAMETOOLONG : createPrivateFile(Name.terminated());
  if (Error >= 0) {
    storeRelease(Descriptor, outOfTheWay(int(Error)));
    Identity = FileIdentity::of(Descriptor);
    CopiesOnWrite = copiesOnWrite(Descriptor);
    if (CopiesOnWrite)
      overwriteInPlace(Descriptor);
    static_assert(DescriptorOffset == sizeof First);
    Error = writeAt(0, FirstBlock, bytesOf(First), bytesOf(TheDescriptor));
    if (!Error) {
      Header = static_cast<FileHeader *>(
          mapMemory(HeaderSize, MAP_SHARED, Descriptor));
      Error = -ENOMEM;
    }
    if (!Header) {
      removeFile(Name.terminated());
      systemCall(SYS_close, Descriptor);
    }
  }
  if (!Header)
    warn("cannot create ", Name.text(), ": ", describeError(int(-Error)),
         "; nothing is recorded");
  NextOffset = FirstBlock;
  IsFull = !Header;
  return Header;
}

void TraceFile::abandon() {
  if (!Header)
    return;
  if (isOurs(Descriptor))
    systemCall(SYS_close, Descriptor);
  unmapMemory(Header, HeaderSize);
  Header = nullptr;
}

void TraceFile::remove() {
  if (!Header)
    return;
  const char *Now = Name.terminated();
  // Another process may have moved it aside.
  static char Moved[PATH_MAX];
  if (FileIdentity::of(AT_FDCWD, Now) != Identity) {
    TextBuffer<32> Link;
    Link << "/proc/self/fd/" << uint32_t(Descriptor);
    systemCall(SYS_readlinkat, AT_FDCWD, Link.terminated(), Moved,
               sizeof Moved - 1);
    Now = Moved;
  }
  if (FileIdentity::of(AT_FDCWD, Now) == Identity)
    removeFile(Now);
}

bool TraceFile::canRewrite() {
  constexpr uint64_t Margin = 4 << 20;
  struct statfs Disk;
  if (!CopiesOnWrite || systemCall(SYS_fstatfs, descriptor(), &Disk) ||
      Disk.f_bavail * Disk.f_bsize >= Margin)
    return true;
  stopGrowing(-ENOSPC);
  return false;
}

void TraceFile::noteLoss(Loss Cause) {
  if (Header)
    __atomic_fetch_or(&Header->Losses, 1U << unsigned(Cause), __ATOMIC_RELAXED);
}

int TraceFile::descriptor() {
  int Known = loadAcquire(Descriptor);
  if (isOurs(Known))
    return Known;
  int Opened = int(systemCall(SYS_openat, AT_FDCWD, Name.terminated(),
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
  // Any block may be mapped.
  return fetchAdd(NextOffset, alignUp(Size, pageSize()));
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
  return reserve(Offset, Size) ? mapAt(Offset, Size) : nullptr;
}

void *TraceFile::mapAt(uint64_t Offset, size_t Size) {
  void *Block = mapMemory(Size, MAP_SHARED, descriptor(), Offset);
  if (!Block)
    stopGrowing(-ENOMEM);
  return Block;
}

bool TraceFile::reserve(uint64_t Offset, size_t Size) {
  if (isFull())
    return false;
  // A store to a mapped page needs space for all of it.
  long Error = writeAt(Offset, alignUp(Size, pageSize()));
  if (Error)
    stopGrowing(Error);
  else
    raiseTo(Header->End, Offset + Size);
  return !Error;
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
    unmapMemory(Block, HugePageSize);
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

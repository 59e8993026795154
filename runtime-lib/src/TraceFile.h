// The process's file, which grows a block at a time. Any thread may use it,
// with signals blocked.
#ifndef LSTRACE_RUNTIME_TRACEFILE_H
#define LSTRACE_RUNTIME_TRACEFILE_H

#include "OutputPath.h"
#include "format/Layout.h"

namespace lstrace::runtime {

class TraceFile {
public:
  /// Set before create().
  Path Name;

  /// Warns if it fails.
  bool create(const format::FileHeader &First);
  /// Lets go of the parent's file, in a forked child.
  void abandon();

  /// Takes away its name. Recording goes on.
  void remove();

  /// Null if there is no file.
  format::FileHeader *header() const { return Header; }
  void noteLoss(format::Loss Cause);
  bool isFull() const { return loadAcquire(IsFull); }
  /// A file system that copies on write needs space for each lap of the ring.
  /// With none, a store raises SIGBUS, or waits for a flush.
  bool canRewrite();

  /// These warn the first time that one fails; after that, all fail.
  /// Maps a new block of zeros, whose disk space is reserved.
  void *mapBlock(size_t Size, uint64_t *PlacedAt = nullptr);
  /// The steps of that, for a block whose pages are reserved as they are
  /// needed.
  uint64_t place(size_t Size);
  bool reserve(uint64_t Offset, size_t Size);
  void *mapAt(uint64_t Offset, size_t Size);
  /// Writes a new block. Returns its offset, or 0.
  uint64_t writeBlock(const void *Head, size_t HeadSize, const void *Body,
                      size_t BodySize);
  static uint32_t blockSize(size_t Used) { return alignUp(Used, SmallestPage); }

  bool endsAtHugePage() const {
    return loadAcquire(NextOffset) % HugePageSize == 0;
  }
  /// As mapBlock(HugePageSize), but a failure is silent and stops nothing.
  void *mapHugeBlock();

  /// Open on the file, even if the program has closed the one before. On
  /// failure, an errno value negated.
  int descriptor();

  int lastDescriptor() const { return loadAcquire(Descriptor); }
  bool isOpenAs(int Candidate) const {
    return Candidate == lastDescriptor() && Header && isOurs(Candidate);
  }

private:
  bool isOurs(int Candidate) const {
    return FileIdentity::of(Candidate) == Identity;
  }
  /// Writes the head, the body, and zeros up to `Size`. Returns 0, or an errno
  /// value negated.
  long writeAt(uint64_t Offset, size_t Size, Text Head = {}, Text Body = {});
  long allocate(uint64_t Offset, size_t Size);
  void stopGrowing(long Error);

  format::FileHeader *Header = nullptr;
  int Descriptor = 0;
  FileIdentity Identity;
  uint64_t NextOffset = 0;
  uint32_t Holes = 0;
  bool IsFull = false;
  bool CopiesOnWrite = false;
};

} // namespace lstrace::runtime

#endif

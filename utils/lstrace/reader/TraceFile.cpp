#include "reader/TraceFile.h"

#include "format/Records.h"
#include "reader/LiveOrder.h"
#include "reader/TraceGroup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <atomic>

using namespace llvm;

namespace lstrace {

using format::BlockKind;
using format::ChunkHeader;

/// The id may be another process's by now, so it must have the file mapped.
static bool mayBeWriting(uint32_t Process, sys::fs::UniqueID File) {
  std::error_code Failure;
  // A thread that has ended lists nothing.
  for (sys::fs::directory_iterator
           Thread("/proc/" + Twine(Process) + "/task", Failure),
       End;
       !Failure && Thread != End; Thread.increment(Failure)) {
    auto Maps = MemoryBuffer::getFileAsStream(Thread->path() + "/maps");
    if (Maps.getError() == std::errc::permission_denied)
      return true;
    if (Maps && (*Maps)->getBufferSize())
      return (*Maps)->getBuffer().contains(" " + utostr(File.getFile()) + " ");
  }
  return false;
}

static bool isZero(ArrayRef<uint8_t> Bytes) {
  return none_of(Bytes, std::identity());
}

template <size_t Size> static StringRef textIn(const char (&Field)[Size]) {
  return {Field, strnlen(Field, Size)};
}

Error TraceFile::load() {
  if (Error Failure = readHeader())
    return Failure;
  scanBlocks();
  indexRuns();
  groupChunks();
  if (IsLive)
    copyMappedChunks();
  findLosses();
  return Error::success();
}

Error TraceFile::refresh() {
  assert(Common.use_count() == 1 && "other traces share its tables");
  auto Rescan = [this] {
    Chunks.clear();
    Tables.clear();
    Placed.clear();
    IsDamaged = false;
    Error Failure = readHeader();
    if (!Failure)
      scanBlocks();
    return Failure;
  };
  // A scan can miss a chunk and find a later one. The second misses none that
  // is older than one that the first found, and the third has all their tables.
  if (Error Failure = Rescan())
    return Failure;
  bool WasLive = IsLive;
  format::Token Newest = newestChunk();
  if (Error Failure = Rescan())
    return Failure;
  std::vector<ChunkEntry> Settled = std::move(Chunks);
  erase_if(Settled,
           [&](const ChunkEntry &Each) { return Each.Header.Base > Newest; });
  if (Error Failure = Rescan())
    return Failure;
  Chunks = std::move(Settled);
  IsLive = WasLive;
  IsDamaged &= !IsLive;

  Common->RunIndices.clear();
  indexRuns();
  groupChunks();
  if (IsLive && Header.Mode == format::Mode::All)
    leaveOutMovingChunks();
  else if (IsLive)
    awaitCommittedRecords();
  findLosses();
  return Error::success();
}

/// One that is being spilled may be found in neither place. It is not lost.
void TraceFile::leaveOutMovingChunks() {
  copyMappedChunks();
  for (ArrayRef<ChunkEntry> &Thread : Threads)
    Thread = Thread.take_while([First = Thread.data()](const ChunkEntry &Each) {
      return Each.Header.Index == uint64_t(&Each - First) &&
             (Each.Header.Block.Kind == BlockKind::Spilled ||
              !Each.Copy.empty());
    });
  erase_if(Threads, std::mem_fn(&ArrayRef<ChunkEntry>::empty));
}

format::Token TraceFile::newestChunk() const {
  format::Token Newest = 0;
  for (const ChunkEntry &Chunk : Chunks)
    Newest = std::max(Newest, Chunk.Header.Base);
  return Newest;
}

StringRef TraceFile::program() const { return textIn(Header.Program); }

StringRef TraceFile::host() const { return textIn(Header.Host); }

std::vector<std::string> TraceFile::warnings() const {
  std::vector<std::string> Lines;
  for (StringRef Line : split(textIn(Header.Warnings), '\n'))
    if (!Line.empty())
      Lines.push_back(Line.str());
  if (Header.WarningsSize > sizeof Header.Warnings)
    Lines.emplace_back("there were more warnings than a trace keeps");
  return Lines;
}

size_t TraceFile::readAt(uint64_t Offset, void *Buffer, size_t Length) const {
  if (Packed) {
    StringRef Bytes = Packed->Bytes->getBuffer().substr(Offset, Length);
    copy(Bytes, static_cast<char *>(Buffer));
    return Bytes.size();
  }
  FilePool::Handle File = Common->Files.get(Path, Identity);
  ssize_t Count =
      File ? sys::RetryAfterSignal(-1, pread, File->Descriptor, Buffer, Length,
                                   static_cast<off_t>(Offset))
           : 0;
  return std::max<ssize_t>(Count, 0);
}

Error TraceFile::readHeader() {
  // The header comes first: a running process grows the file before `End`.
  size_t Length = readAt(0, &Header, sizeof Header);
  Size = Packed ? Packed->Bytes->getBufferSize()
                : lseek(Common->Files.get(Path, Identity)->Descriptor, 0,
                        SEEK_END);
  if (Size == 0)
    return createStringError("the file is empty");
  if (!equal(Header.Magic, format::FileMagic))
    return createStringError("not an lstrace trace");
  if (Length < sizeof Header)
    return createStringError("the trace is cut short in its header");
  if (Header.Version > format::FormatVersion)
    return createStringError("the trace has format version " +
                             Twine(Header.Version) +
                             ", and needs a newer lstrace; this one reads " +
                             Twine(format::FormatVersion));
  if (Header.Version == 0 || Header.Mode > format::Mode::All ||
      Header.Clock > format::Clock::Coarse)
    return createStringError("the trace's header is damaged");
  IsCut = Size < Header.End;
  IsLive = !Packed && mayBeWriting(Header.Process, Identity);
  Clock = TickClock(Header);
  return Error::success();
}

/// This follows the scan, so a chunk whose successor was seen is complete.
void TraceFile::copyMappedChunks() {
  auto Mapped = make_filter_range(reverse(Chunks), [](const ChunkEntry &Each) {
    return Each.Header.Block.Kind == BlockKind::Chunk;
  });
  for (ChunkEntry &Chunk : Mapped) {
    ChunkHeader Now = Chunk.Header;
    readAt(Chunk.Offset, &Now, sizeof Now);
    if (Now.Base == Chunk.Header.Base && Now.Used >= Chunk.Header.Used &&
        Now.Used <= Chunk.Header.Block.Size) {
      Chunk.Header.Used = Now.Used;
      Chunk.Header.LostAfter = Now.LostAfter;
    }
  }
  awaitCommittedRecords();
  for (ChunkEntry &Chunk : Mapped) {
    ChunkBytes Bytes;
    read(Chunk, Bytes);
    Chunk.Copy = std::move(Bytes);
  }
}

void TraceFile::read(const ChunkEntry &Chunk, ChunkBytes &Bytes,
                     size_t Limit) const {
  if (!Chunk.Copy.empty()) {
    Bytes.assign(Chunk.Copy.begin(),
                 Chunk.Copy.begin() + std::min(Chunk.Copy.size(), Limit));
    return;
  }
  Bytes.resize(std::min<size_t>(Chunk.Header.Used, Limit));
  Bytes.resize(readAt(Chunk.Offset, Bytes.data(), Bytes.size()));
  std::atomic_thread_fence(std::memory_order_acquire);
  format::Token Base = 0;
  readAt(Chunk.Offset + offsetof(ChunkHeader, Base), &Base, sizeof Base);
  Bytes.resize(Base == Chunk.Header.Base ? writtenSize(Chunk, Bytes) : 0);
}

/// A page that never reached the disk reads as zeros. Each record has a header
/// that is not 0, so only the end of the last one can look the same.
size_t TraceFile::writtenSize(const ChunkEntry &Chunk,
                              ArrayRef<uint8_t> Bytes) const {
  for (size_t Page = PageSize - Chunk.Offset % PageSize; Page < Bytes.size();
       Page += PageSize) {
    if (!isZero(Bytes.drop_front(Page).take_front(PageSize)))
      continue;
    if (Bytes.size() - Page >= format::recordSize(UINT32_MAX))
      return Page;
    if (!isFinal() || !(Chunk.Header.Flags & format::ChunkIsSealed))
      break;
    std::vector<uint8_t> Rest(Chunk.Header.Block.Size - Page);
    readAt(Chunk.Offset + Page, Rest.data(), Rest.size());
    if (isZero(Rest))
      return Page;
  }
  return Bytes.size();
}

GapCause TraceFile::causeOfMissingChunk() const {
  if (IsCut)
    return GapCause::Cut;
  bool IsReused = Header.Mode == format::Mode::Ring && !IsDamaged;
  return IsReused ? GapCause::Overwritten : GapCause::Damaged;
}

void TraceFile::findLosses() {
  auto Add = [this](GapCause Cause) {
    if (!is_contained(Losses, Cause))
      Losses.push_back(Cause);
  };
  Losses.clear();
  // Nothing overwrites the newest chunk of all.
  format::Token Newest = newestChunk();
  bool LacksChunks = Threads.size() < Header.Threads;
  for (ArrayRef<ChunkEntry> Thread : Threads)
    if (isFinal() && Thread.back().Header.Flags & format::ChunkHasSuccessor) {
      LacksChunks = true;
      IsCut |= Thread.back().Header.Base == Newest && !IsDamaged;
    }
  if (LacksChunks)
    Add(causeOfMissingChunk());
  for (unsigned Bit = 0; Bit < 32; ++Bit)
    if (Header.Losses >> Bit & 1)
      Add(causeOf(static_cast<format::Loss>(Bit)));
  if (IsDamaged)
    Add(GapCause::Damaged);
  if (IsCut)
    Add(GapCause::Cut);
}

} // namespace lstrace

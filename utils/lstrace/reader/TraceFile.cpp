#include "reader/TraceFile.h"

#include "format/Records.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace lstrace {

using format::BlockAlignment;
using format::BlockKind;
using format::ChunkHeader;

static bool mayBeRunning(uint32_t Process) {
  auto Id = static_cast<pid_t>(Process);
  return Id > 0 && (kill(Id, 0) == 0 || errno == EPERM);
}

Expected<std::unique_ptr<TraceFile>> TraceFile::open(StringRef Path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  int Descriptor =
      ::open(Path.str().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (Descriptor < 0)
    return createFileError(Path, errnoAsErrorCode());
  std::unique_ptr<TraceFile> File(new TraceFile(Path, Descriptor));
  if (Error Failure = File->readHeader())
    return createFileError(Path, std::move(Failure));
  File->scanBlocks();
  File->groupChunks();
  if (File->IsLive)
    File->copyMappedChunks();
  File->findLosses();
  return File;
}

TraceFile::~TraceFile() { close(Descriptor); }

StringRef TraceFile::program() const {
  return {Header.Program, strnlen(Header.Program, sizeof Header.Program)};
}

size_t TraceFile::readAt(uint64_t Offset, void *Buffer, size_t Length) const {
  ssize_t Count = sys::RetryAfterSignal(-1, pread, Descriptor, Buffer, Length,
                                        static_cast<off_t>(Offset));
  return std::max<ssize_t>(Count, 0);
}

Error TraceFile::readHeader() {
  // The header comes first: a running process grows the file before `End`.
  size_t Length = readAt(0, &Header, sizeof Header);
  struct stat Status;
  if (fstat(Descriptor, &Status) != 0)
    return errorCodeToError(errnoAsErrorCode());
  if (!S_ISREG(Status.st_mode))
    return createStringError("not a regular file");
  Size = Status.st_size;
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
  IsLive = mayBeRunning(Header.Process);
  return Error::success();
}

void TraceFile::scanBlocks() {
  for (uint64_t Offset = format::HeaderSize; Offset < Size;) {
    ChunkHeader Start;
    if (readAt(Offset, &Start, sizeof Start) < sizeof Start) {
      IsCut = true;
      return;
    }
    if (std::bit_cast<uint64_t>(Start.Block) == 0) {
      Offset = skipZeros(Offset);
    } else if (addBlock(Offset, Start)) {
      Offset += Start.Block.Size;
    } else {
      IsDamaged |= !IsCut || Offset + Start.Block.Size <= Size;
      Offset += BlockAlignment;
    }
  }
}

/// Returns the next place after `Offset` where a block may start.
uint64_t TraceFile::skipZeros(uint64_t Offset) {
  std::array<uint8_t, size_t{16} * BlockAlignment> Window;
  ArrayRef Bytes(Window.data(), readAt(Offset, Window.data(), Window.size()));
  size_t Zeros = find_if(Bytes, std::identity()) - Bytes.begin();
  if (Zeros >= BlockAlignment) {
    // Holes are passed over without reading them.
    auto Next = static_cast<off_t>(Offset + Zeros);
    off_t Data = lseek(Descriptor, Next, SEEK_DATA);
    return Data < 0 ? Size : alignDown(Data, BlockAlignment);
  }
  // A running process may have begun a block here since the last look.
  IsDamaged |= Zeros < Bytes.size() && !IsLive;
  return Offset + BlockAlignment;
}

bool TraceFile::addBlock(uint64_t Offset, const ChunkHeader &Start) {
  if (Start.Block.Size == 0 || Start.Block.Size % BlockAlignment != 0)
    return false;
  switch (Start.Block.Kind) {
  case BlockKind::Chunk:
  case BlockKind::Spilled:
    return addChunk(Offset, Start);
  case BlockKind::Table:
    return addTable(Offset);
  case BlockKind::Switches:
  case BlockKind::Rules:
    return Offset + Start.Block.Size <= Size;
  }
  return false;
}

bool TraceFile::addChunk(uint64_t Offset, const ChunkHeader &Chunk) {
  if (Chunk.Block.Size > format::MaxChunkSize)
    return false;
  if (Chunk.Base == 0)
    return true;
  if (Chunk.Start < sizeof Chunk || Chunk.Start > Chunk.Used ||
      Chunk.Used > Chunk.Block.Size)
    return false;
  Chunks.push_back({Chunk, Offset, {}});
  return true;
}

bool TraceFile::addTable(uint64_t Offset) {
  format::TableHeader Start;
  if (readAt(Offset, &Start, sizeof Start) < sizeof Start)
    return false;
  // The runtime pads a block to a whole page.
  constexpr uint64_t MaxPadding = 4096;
  uint64_t EndRun = uint64_t{Start.FirstRun} + Start.RunCount;
  if (Start.TableSize > Size - Offset ||
      Start.Block.Size - (sizeof Start + Start.TableSize) >= MaxPadding ||
      Start.FirstRun < format::FirstRunId || EndRun > format::RunIdLimit)
    return false;
  std::string Bytes(Start.TableSize, '\0');
  Bytes.resize(readAt(Offset + sizeof Start, Bytes.data(), Bytes.size()));
  std::unique_ptr<Table> Loaded = Table::load(Bytes, Header.Version, NextSite);
  Runs.resize(std::max<size_t>(Runs.size(), EndRun));
  MutableArrayRef Ids =
      MutableArrayRef(Runs).slice(Start.FirstRun, Start.RunCount);
  if (!Loaded || Loaded->Runs.size() != Ids.size() ||
      any_of(Ids, [](const Run *Taken) { return Taken; })) {
    // Its two sizes agree, so the next block is where they say.
    IsDamaged |= Bytes.size() == Start.TableSize;
    return true;
  }
  for (auto [Id, Described] : zip(Ids, Loaded->Runs))
    Id = &Described;
  Tables.push_back(std::move(Loaded));
  return true;
}

void TraceFile::groupChunks() {
  auto Place = [](const ChunkEntry &Chunk) {
    return std::pair(Chunk.Header.ThreadSerial, Chunk.Header.Index);
  };
  // Of a chunk and its spilled copy, the chunk counts. A running process has
  // reused the chunk by now, though, and has finished the copy.
  BlockKind Preferred = IsLive ? BlockKind::Spilled : BlockKind::Chunk;
  sort(Chunks, [&](const ChunkEntry &A, const ChunkEntry &B) {
    return std::pair(Place(A), A.Header.Block.Kind != Preferred) <
           std::pair(Place(B), B.Header.Block.Kind != Preferred);
  });
  Chunks.erase(
      unique(Chunks, [&](const ChunkEntry &A,
                         const ChunkEntry &B) { return Place(A) == Place(B); }),
      Chunks.end());
  for (ArrayRef Rest = Chunks; !Rest.empty();) {
    Threads.push_back(Rest.take_while([&](const ChunkEntry &Chunk) {
      return Chunk.Header.ThreadSerial == Rest.front().Header.ThreadSerial;
    }));
    Rest = Rest.drop_front(Threads.back().size());
  }
}

/// This follows the scan, so a chunk whose successor was seen is complete.
void TraceFile::copyMappedChunks() {
  for (ChunkEntry &Chunk : reverse(Chunks)) {
    if (Chunk.Header.Block.Kind != BlockKind::Chunk)
      continue;
    ChunkHeader Now = Chunk.Header;
    readAt(Chunk.Offset, &Now, sizeof Now);
    if (Now.Base == Chunk.Header.Base && Now.Used >= Chunk.Header.Used &&
        Now.Used <= Chunk.Header.Block.Size) {
      Chunk.Header.Used = Now.Used;
      Chunk.Header.LostAfter = Now.LostAfter;
    }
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
  format::Token Base = 0;
  readAt(Chunk.Offset + offsetof(ChunkHeader, Base), &Base, sizeof Base);
  if (Base != Chunk.Header.Base)
    Bytes.clear();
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
  if (Threads.size() < Header.Threads)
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

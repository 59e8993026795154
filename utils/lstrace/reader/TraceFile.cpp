#include "reader/TraceFile.h"

#include "format/Blocks.h"
#include "format/Records.h"
#include "reader/FilePool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <bit>
#include <map>

using namespace llvm;

namespace lstrace {

using format::BlockAlignment;
using format::BlockKind;
using format::ChunkHeader;

/// The unit in which a file is padded, and in which its contents get lost.
static constexpr size_t PageSize = 4096;

struct TraceFile::Shared {
  FilePool Files;
  /// By format, checksum and size.
  std::map<std::tuple<uint32_t, uint64_t, uint64_t>, std::shared_ptr<Table>>
      Tables;
  uint32_t NextSite = 0;
  std::map<std::vector<PlacedTable>, std::vector<const Run *>> RunIndices;
};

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

Expected<std::unique_ptr<TraceFile>> TraceFile::open(StringRef Path) {
  auto Files = openAll(Path.str());
  if (!Files)
    return Files.takeError();
  return std::move(Files->front());
}

Expected<std::vector<std::unique_ptr<TraceFile>>>
TraceFile::openAll(ArrayRef<std::string> Paths) {
  auto Common = std::make_shared<Shared>();
  std::vector<std::unique_ptr<TraceFile>> Files;
  for (const std::string &Path : Paths)
    if (Error Failure = Files.emplace_back(new TraceFile(Path, Common))->load())
      return createFileError(Path, std::move(Failure));
  shareClocks(Files);
  return Files;
}

void TraceFile::shareClocks(ArrayRef<std::unique_ptr<TraceFile>> Files) {
  auto ByStart =
      to_vector(map_range(Files, [](auto &File) { return File.get(); }));
  sort(ByStart, [](const TraceFile *A, const TraceFile *B) {
    return A->Header.StartWallNanos < B->Header.StartWallNanos;
  });
  std::vector<TraceFile *> FirstOfMachine;
  std::vector<std::pair<TraceFile *, const TraceFile *>> Followers;
  for (TraceFile *File : ByStart) {
    auto First = find_if(FirstOfMachine, [&](TraceFile *Earlier) {
      return Earlier->Clock.absorb(File->Clock);
    });
    if (First == FirstOfMachine.end())
      FirstOfMachine.push_back(File);
    else
      Followers.emplace_back(File, *First);
  }
  for (auto [File, First] : Followers)
    File->Clock = First->Clock;
}

Error TraceFile::load() {
  auto Opened = std::make_shared<OpenFile>(Path);
  if (Opened->Descriptor < 0)
    return errorCodeToError(errnoAsErrorCode());
  if (!is_regular_file(Opened->Status))
    return createStringError("not a regular file");
  Identity = Opened->Status.getUniqueID();
  Common->Files.add(Opened);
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

uint32_t TraceFile::siteCount() const { return Common->NextSite; }

size_t TraceFile::readAt(uint64_t Offset, void *Buffer, size_t Length) const {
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
  Size = lseek(Common->Files.get(Path, Identity)->Descriptor, 0, SEEK_END);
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
  IsLive = mayBeWriting(Header.Process, Identity);
  Clock = TickClock(Header);
  return Error::success();
}

void TraceFile::scanBlocks() {
  ChunkHeader Start;
  format::scanBlocks(
      format::HeaderSize, BlockAlignment,
      [&](uint64_t Offset) {
        bool IsWhole = Offset < Size &&
                       readAt(Offset, &Start, sizeof Start) == sizeof Start;
        IsCut |= Offset < Size && !IsWhole;
        return !IsWhole;
      },
      [&](uint64_t) { return claimedSize(Start.Block); },
      [&](uint64_t Offset, uint64_t) { return addBlock(Offset, Start); },
      [&](uint64_t Offset) -> uint64_t {
        if (std::bit_cast<uint64_t>(Start.Block) == 0)
          return zerosAt(Offset);
        IsDamaged |= !IsCut || Offset + Start.Block.Size <= Size;
        return 0;
      });
}

uint64_t TraceFile::zerosAt(uint64_t Offset) {
  std::array<uint8_t, size_t{16} * BlockAlignment> Window;
  ArrayRef Bytes(Window.data(), readAt(Offset, Window.data(), Window.size()));
  size_t Zeros = find_if(Bytes, std::identity()) - Bytes.begin();
  if (Zeros >= BlockAlignment) {
    // Holes are passed over without reading them.
    off_t Data = lseek(Common->Files.get(Path, Identity)->Descriptor,
                       static_cast<off_t>(Offset + Zeros), SEEK_DATA);
    return Data < 0 ? alignTo(Size - Offset, BlockAlignment) : Data - Offset;
  }
  // A running process may have begun a block here since the last look.
  IsDamaged |= Zeros < Bytes.size() && !IsLive;
  return 0;
}

bool TraceFile::addBlock(uint64_t Offset, const ChunkHeader &Start) {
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
      Chunk.Used > Chunk.Block.Size ||
      (Chunk.Kept && (Chunk.Kept < sizeof Chunk || Chunk.Kept > Chunk.Start)))
    return false;
  Chunks.push_back({Chunk, Offset, {}});
  return true;
}

bool TraceFile::addTable(uint64_t Offset) {
  format::TableHeader Start;
  if (readAt(Offset, &Start, sizeof Start) < sizeof Start)
    return false;
  uint64_t EndRun = uint64_t{Start.FirstRun} + Start.RunCount;
  if (Start.TableSize > Size - Offset ||
      Start.Block.Size - (sizeof Start + Start.TableSize) >= PageSize ||
      Start.FirstRun < format::FirstRunId || EndRun > format::RunIdLimit)
    return false;
  uint64_t Checksum = 0;
  readAt(Offset + sizeof Start, &Checksum, sizeof Checksum);
  std::shared_ptr<Table> &Loaded =
      Common->Tables[{Header.Version, Checksum, Start.TableSize}];
  if (!Loaded) {
    std::string Bytes(Start.TableSize, '\0');
    Bytes.resize(readAt(Offset + sizeof Start, Bytes.data(), Bytes.size()));
    Loaded = Table::load(Bytes, Header.Version, Common->NextSite);
  }
  auto Overlaps = [&](PlacedTable Other) {
    return Other.FirstRun < EndRun &&
           Start.FirstRun < Other.FirstRun + Other.Contents->Runs.size();
  };
  if (!Loaded || Loaded->Runs.size() != Start.RunCount ||
      any_of(Placed, Overlaps)) {
    // Its two sizes agree, so the next block is where they say.
    IsDamaged |= Offset + sizeof Start + Start.TableSize <= Size;
    return true;
  }
  Placed.push_back({Start.FirstRun, Loaded.get()});
  Tables.push_back(Loaded);
  return true;
}

void TraceFile::indexRuns() {
  sort(Placed);
  auto [Index, IsNew] = Common->RunIndices.try_emplace(std::move(Placed));
  if (IsNew)
    for (auto [FirstRun, Contents] : Index->first) {
      Index->second.resize(std::max<size_t>(Index->second.size(), FirstRun));
      append_range(Index->second, make_pointer_range(Contents->Runs));
    }
  Runs = Index->second;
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
  // Nothing overwrites the newest chunk of all.
  format::Token Newest = 0;
  for (const ChunkEntry &Chunk : Chunks)
    Newest = std::max(Newest, Chunk.Header.Base);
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

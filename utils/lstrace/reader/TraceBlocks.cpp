// The part of TraceFile that finds its blocks, and checks them.
#include "format/Blocks.h"
#include "format/Records.h"
#include "reader/TraceGroup.h"

#include <bit>

using namespace llvm;

namespace lstrace {

using format::BlockAlignment;
using format::BlockKind;
using format::ChunkHeader;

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
  if (Zeros >= BlockAlignment && Packed)
    return Zeros;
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
  Threads.clear();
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

} // namespace lstrace

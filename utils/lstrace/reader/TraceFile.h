// One process's trace: its header and tables, and where its chunks are.
#ifndef LSTRACE_READER_TRACEFILE_H
#define LSTRACE_READER_TRACEFILE_H

#include "reader/ChunkBytes.h"
#include "reader/Gap.h"
#include "reader/Symbols.h"

#include "llvm/Support/Error.h"

namespace lstrace {

struct ChunkEntry {
  format::ChunkHeader Header;
  uint64_t Offset;
  /// A running process reuses its chunks, so those are read at once.
  ChunkBytes Copy;
};

class TraceFile {
public:
  static llvm::Expected<std::unique_ptr<TraceFile>> open(llvm::StringRef Path);
  TraceFile(const TraceFile &) = delete;
  TraceFile &operator=(const TraceFile &) = delete;
  ~TraceFile();

  llvm::StringRef path() const { return Path; }
  const format::FileHeader &header() const { return Header; }
  llvm::StringRef program() const;
  llvm::ArrayRef<std::unique_ptr<Table>> tables() const { return Tables; }
  uint32_t siteCount() const { return NextSite; }

  /// Null if no table describes it.
  const Run *run(uint32_t Id) const {
    return Id < Runs.size() ? Runs[Id] : nullptr;
  }

  /// Each thread's chunks, in order.
  llvm::ArrayRef<llvm::ArrayRef<ChunkEntry>> threads() const { return Threads; }
  /// Reads the chunk up to `Used`. It is shorter if the file is cut, and empty
  /// if the chunk has been reused since the file was opened.
  void read(const ChunkEntry &Chunk, ChunkBytes &Bytes,
            size_t Limit = format::MaxChunkSize) const;

  /// The losses that cannot be placed in a thread.
  llvm::ArrayRef<GapCause> losses() const { return Losses; }
  /// Why a chunk that was written is not there.
  GapCause causeOfMissingChunk() const;
  bool mayLackTables() const { return IsCut || IsDamaged; }

  /// Nanoseconds of CLOCK_MONOTONIC.
  uint64_t timeAt(uint64_t Ticks) const {
    __int128 Elapsed = static_cast<int64_t>(Ticks - Header.StartTicks);
    return Header.StartNanos + uint64_t(Elapsed * Header.NanosPerTick >> 32);
  }

private:
  TraceFile(llvm::StringRef Path, int Descriptor)
      : Path(Path), Descriptor(Descriptor) {}

  size_t readAt(uint64_t Offset, void *Buffer, size_t Length) const;
  llvm::Error readHeader();
  void scanBlocks();
  uint64_t skipZeros(uint64_t Offset);
  bool addBlock(uint64_t Offset, const format::ChunkHeader &Start);
  bool addChunk(uint64_t Offset, const format::ChunkHeader &Chunk);
  bool addTable(uint64_t Offset);
  void groupChunks();
  void copyMappedChunks();
  void findLosses();

  std::string Path;
  int Descriptor;
  uint64_t Size = 0;
  format::FileHeader Header = {};
  std::vector<std::unique_ptr<Table>> Tables;
  uint32_t NextSite = 0;
  std::vector<const Run *> Runs;
  std::vector<ChunkEntry> Chunks;
  std::vector<llvm::ArrayRef<ChunkEntry>> Threads;
  std::vector<GapCause> Losses;
  bool IsLive = false;
  bool IsCut = false;
  bool IsDamaged = false;
};

} // namespace lstrace

#endif

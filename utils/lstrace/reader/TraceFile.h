// One process's trace: its header and tables, and where its chunks are.
#ifndef LSTRACE_READER_TRACEFILE_H
#define LSTRACE_READER_TRACEFILE_H

#include "reader/ChunkBytes.h"
#include "reader/Gap.h"
#include "reader/Symbols.h"
#include "reader/TickClock.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace lstrace {

struct ChunkEntry {
  format::ChunkHeader Header;
  uint64_t Offset;
  /// A running process reuses its chunks, so those are read at once.
  ChunkBytes Copy;
};

struct PackMember;

class TraceFile {
public:
  using List = std::vector<std::unique_ptr<TraceFile>>;

  static llvm::Expected<std::unique_ptr<TraceFile>> open(llvm::StringRef Path);
  /// They share equal tables, a numbering of sites, a few descriptors and, if
  /// they are from one machine, a clock. The files must keep their names.
  /// A pack stands for all of its traces.
  static llvm::Expected<List> openAll(llvm::ArrayRef<std::string> Paths);
  TraceFile(const TraceFile &) = delete;
  TraceFile &operator=(const TraceFile &) = delete;

  llvm::StringRef path() const { return Path; }
  /// Its path, or its name in its pack.
  llvm::StringRef name() const;
  /// Null unless it came in a pack.
  const PackMember *packed() const { return Packed; }
  /// From any pack that was opened with it.
  std::optional<llvm::StringRef> packedSource(llvm::StringRef Name,
                                              llvm::StringRef Checksum) const;
  const format::FileHeader &header() const { return Header; }
  llvm::StringRef program() const;
  /// Empty in format 1.
  llvm::StringRef host() const;
  /// Whether events are in the order that the program gave them across threads.
  bool ordersThreads() const {
    return Threads.size() == 1 ||
           (Header.Version >= 3 && Header.Clock == format::Clock::Calls);
  }
  bool isLive() const { return IsLive; }
  /// Nothing in format 1, and for a process that runs, was killed or called
  /// exec.
  std::optional<int> exitStatus() const {
    return Header.HasExited ? std::optional<int>(Header.ExitStatus)
                            : std::nullopt;
  }
  /// The SIGSEGV or SIGBUS that ended the process, if the runtime saw it, or 0.
  int signal() const { return Header.FatalSignal; }
  /// What the runtime warned of.
  std::vector<std::string> warnings() const;
  llvm::ArrayRef<std::shared_ptr<Table>> tables() const { return Tables; }
  /// Of all the files that were opened together.
  uint32_t siteCount() const;

  /// Null if no table describes it.
  const Run *run(uint32_t Id) const {
    return Id < Runs.size() ? Runs[Id] : nullptr;
  }

  /// Each thread's chunks, in order.
  llvm::ArrayRef<llvm::ArrayRef<ChunkEntry>> threads() const { return Threads; }
  /// Reads the chunk up to `Used`. It is shorter if the file is cut, and empty
  /// if the chunk has been reused since the file was opened. Threads may call
  /// it at once.
  void read(const ChunkEntry &Chunk, ChunkBytes &Bytes,
            size_t Limit = format::MaxChunkSize) const;

  /// For a trace that was opened alone: finds what its process has added, and
  /// so ends all references to its chunks.
  llvm::Error refresh();

  /// The losses that cannot be placed in a thread.
  llvm::ArrayRef<GapCause> losses() const { return Losses; }
  /// Why a chunk that was written is not there.
  GapCause causeOfMissingChunk() const;
  bool mayLackTables() const { return IsCut || IsDamaged; }

  /// Nanoseconds of CLOCK_MONOTONIC, and of any sleep since the process began.
  uint64_t timeAt(uint64_t Ticks) const { return Clock.timeAt(Ticks); }

private:
  /// The unit in which a file is padded, and in which its contents get lost.
  static constexpr size_t PageSize = 4096;

  struct Group;
  struct PlacedTable {
    uint32_t FirstRun;
    const Table *Contents;
    auto operator<=>(const PlacedTable &) const = default;
  };

  TraceFile(llvm::StringRef Path, std::shared_ptr<Group> Common)
      : Path(Path), Common(std::move(Common)) {}

  static void shareClocks(llvm::ArrayRef<std::unique_ptr<TraceFile>> Files);
  static llvm::Error addFile(const std::string &Path,
                             const std::shared_ptr<Group> &Common, List &Files);
  llvm::Error load();
  size_t readAt(uint64_t Offset, void *Buffer, size_t Length) const;
  llvm::Error readHeader();
  void scanBlocks();
  uint64_t zerosAt(uint64_t Offset);
  bool addBlock(uint64_t Offset, const format::ChunkHeader &Start);
  bool addChunk(uint64_t Offset, const format::ChunkHeader &Chunk);
  bool addTable(uint64_t Offset);
  void indexRuns();
  void groupChunks();
  void copyMappedChunks();
  size_t writtenSize(const ChunkEntry &Chunk,
                     llvm::ArrayRef<uint8_t> Bytes) const;
  void leaveOutMovingChunks();
  format::Token newestChunk() const;
  void findLosses();
  /// Whether its chunks' flags hold.
  bool isFinal() const { return !IsLive && Header.End != format::HeaderSize; }

  std::string Path;
  std::shared_ptr<Group> Common;
  llvm::sys::fs::UniqueID Identity = {};
  const PackMember *Packed = nullptr;
  uint64_t Size = 0;
  format::FileHeader Header = {};
  TickClock Clock;
  std::vector<std::shared_ptr<Table>> Tables;
  std::vector<PlacedTable> Placed;
  llvm::ArrayRef<const Run *> Runs;
  std::vector<ChunkEntry> Chunks;
  std::vector<llvm::ArrayRef<ChunkEntry>> Threads;
  std::vector<GapCause> Losses;
  bool IsLive = false;
  bool IsCut = false;
  bool IsDamaged = false;
};

} // namespace lstrace

#endif

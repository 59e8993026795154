// lstrace_snapshot(): copies the file while other threads go on writing it.
#pragma GCC visibility push(default)
#include "lstrace/lstrace.h"
#pragma GCC visibility pop

#include "SnapshotProtocol.h"
#include "Thread.h"
#include "Warnings.h"
#include "format/Blocks.h"

#include <errno.h>

using namespace lstrace::format;
using namespace lstrace::runtime;
using lstrace::snapshot::ListedChunk;

namespace {

/// Has room for as many chunks as a ring can be divided into.
class ChunkList {
public:
  ChunkList(ListedChunk *Room, size_t Capacity)
      : First(Room), Capacity(Capacity) {}

  ListedChunk *begin() const { return First; }
  ListedChunk *end() const { return First + Count; }
  // NOLINTNEXTLINE(readability-identifier-naming)
  void push_back(const ListedChunk &New) {
    if (Count < Capacity)
      First[Count++] = New;
  }

private:
  ListedChunk *First;
  size_t Capacity;
  size_t Count = 0;
};

/// The process's own file, as SnapshotProtocol.h needs it.
struct OwnTrace {
  const FileHeader &Live;
  int From;
  int To;
  char *Buffer;
  /// The first failure to write, as an errno value negated.
  long Error = 0;

  void copyHeader() {
    // Threads that start from now on may be missed, and must not count as lost.
    copyBytes(Buffer, &Live, HeaderSize);
    reinterpret_cast<FileHeader *>(Buffer)->End = HeaderSize;
    put(HeaderSize);
  }

  void forEachBlock(auto Visit) {
    BlockHeader Found;
    scanBlocks(
        HeaderSize, BlockAlignment,
        [&](uint64_t Offset) {
          return Error || Offset >= loadAcquire(Live.End);
        },
        [&](uint64_t Offset) {
          return claimedSize(Found = headerAt(Offset).Block);
        },
        [&](uint64_t Offset, uint64_t Size) {
          Visit(Found.Kind, Offset, Size);
          return true;
        });
  }

  Token baseAt(uint64_t Offset) const { return headerAt(Offset).Base; }
  uint64_t usedAt(uint64_t Offset) const {
    return min(headerAt(Offset).Used, MaxChunkSize);
  }
  static void awaitRecords() { awaitOtherThreadsStores(); }
  static void lookAgain() {}

  void readChunk(uint64_t Offset, uint64_t Used) const {
    systemCall(SYS_pread64, From, Buffer, alignUp(Used, BlockAlignment),
               Offset);
  }

  void keepChunk(uint64_t Used) {
    auto &Header = *reinterpret_cast<ChunkHeader *>(Buffer);
    Header.Used = Used;
    Header.Block.Size = alignUp(Used, BlockAlignment);
    put(Header.Block.Size);
  }

  void copyBlock(uint64_t Offset, size_t Size) {
    for (size_t Done = 0; Done < Size; Done += MaxChunkSize) {
      size_t Length = min<size_t>(Size - Done, MaxChunkSize);
      systemCall(SYS_pread64, From, Buffer, Length, Offset + Done);
      put(Length);
    }
  }

  ChunkHeader headerAt(uint64_t Offset) const {
    ChunkHeader Header;
    fenceLoads();
    if (systemCall(SYS_pread64, From, &Header, sizeof Header, Offset) !=
        sizeof Header)
      Header.Block.Size = Header.Used = Header.Base = 0;
    return Header;
  }

  void put(size_t Size) {
    if (Error)
      return;
    long Written = systemCall(SYS_write, To, Buffer, Size);
    cancelSignalOfWrite(Written);
    if (size_t(Written) != Size)
      Error = Written < 0 ? Written : -ENOSPC;
  }
};

/// Returns 0, or an errno value negated.
long copyTrace(const FileHeader &Live, int From, int To) {
  size_t MostChunks = TheProcess.Settings.Size / BlockAlignment;
  size_t RoomSize = MaxChunkSize + MostChunks * sizeof(ListedChunk);
  auto *Room = static_cast<char *>(mapMemory(RoomSize));
  if (!Room)
    return -ENOMEM;
  OwnTrace Trace = {Live, From, To, Room};
  ChunkList Chunks(reinterpret_cast<ListedChunk *>(Room + MaxChunkSize),
                   MostChunks);
  Trace.copyHeader();
  // Any chunk may turn out to be the oldest that is copied.
  TheProcess.LastValues.settleAll();
  lstrace::snapshot::copyBlocks(Trace, Chunks);
  unmapMemory(Room, RoomSize);
  return Trace.Error;
}

} // namespace

int lstrace_snapshot(const char *Path) {
  SignalsBlocked Blocked;
  thisThread().noticeFork();
  if (!TheProcess.start())
    return ENOENT;
  TraceFile &File = TheProcess.File;
  TheProcess.Clock.refine(*File.header());
  int From = File.descriptor();
  int To = From < 0 ? From : createPrivateFile(Path);
  if (To < 0)
    return -To;
  long Error = copyTrace(*File.header(), From, To);
  systemCall(SYS_close, To);
  if (Error)
    removeFile(Path);
  return int(-Error);
}

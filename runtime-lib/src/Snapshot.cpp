// lstrace_snapshot(): copies the file while other threads go on writing it.
#pragma GCC visibility push(default)
#include "lstrace/lstrace.h"
#pragma GCC visibility pop

#include "Thread.h"
#include "Warnings.h"
#include "format/Blocks.h"

#include <errno.h>

using namespace lstrace::format;
using namespace lstrace::runtime;

namespace {

/// Its functions return 0, or an errno value negated.
struct Copier {
  int From;
  int To;
  char *Buffer;
  /// A later chunk could follow one of which only the start was copied.
  uint32_t LastSerial = loadAcquire(TheProcess.ChunkSerials);

  long copyFile(const FileHeader &Live) {
    // Threads that start from now on may be missed, and must not count as lost.
    copyBytes(Buffer, &Live, HeaderSize);
    auto &Header = *reinterpret_cast<FileHeader *>(Buffer);
    Header.End = HeaderSize;
    long Error = put(HeaderSize);
    // Any chunk may turn out to be the oldest that is copied.
    TheProcess.LastValues.settleAll();
    // A second pass takes the tables, so that it has those of every record.
    for (bool Tables : (bool[]){false, true}) {
      ChunkHeader Found;
      scanBlocks(
          HeaderSize, BlockAlignment,
          [&](uint64_t Offset) {
            return Error || Offset >= loadAcquire(Live.End);
          },
          [&](uint64_t Offset) {
            return claimedSize((Found = headerAt(Offset)).Block);
          },
          [&](uint64_t Offset, uint64_t) {
            if ((Found.Block.Kind == BlockKind::Table) == Tables)
              Error = copyBlock(Offset, Found);
            return true;
          });
    }
    return Error;
  }

  ChunkHeader headerAt(uint64_t Offset) const {
    ChunkHeader Header;
    fenceLoads();
    if (systemCall(SYS_pread64, From, &Header, sizeof Header, Offset) !=
        sizeof Header)
      Header.Block.Size = Header.Base = 0;
    return Header;
  }

  long copyBlock(uint64_t Offset, const ChunkHeader &Seen) {
    bool IsMapped = Seen.Block.Kind == BlockKind::Chunk;
    if ((IsMapped || Seen.Block.Kind == BlockKind::Spilled) &&
        int32_t((Seen.Base >> 32) - LastSerial) > 0)
      return 0;
    return IsMapped ? copyChunk(Offset, Seen) : copy(Offset, Seen.Block.Size);
  }

  long copyChunk(uint64_t Offset, const ChunkHeader &Seen) {
    if (!Seen.Base)
      return 0;
    // Read again now that it is known to be published, and before its records.
    ChunkHeader Header = headerAt(Offset);
    Header.Block.Size = alignUp(min(Header.Used, MaxChunkSize), BlockAlignment);
    awaitOtherThreadsStores();
    systemCall(SYS_pread64, From, Buffer, Header.Block.Size, Offset);
    if (Header.Base != Seen.Base || headerAt(Offset).Base != Seen.Base)
      return 0;
    *reinterpret_cast<ChunkHeader *>(Buffer) = Header;
    return put(Header.Block.Size);
  }

  long copy(uint64_t Offset, size_t Size) {
    long Error = 0;
    for (size_t Done = 0; !Error && Done < Size; Done += MaxChunkSize) {
      size_t Length = min<size_t>(Size - Done, MaxChunkSize);
      systemCall(SYS_pread64, From, Buffer, Length, Offset + Done);
      Error = put(Length);
    }
    return Error;
  }

  long put(size_t Size) const {
    long Written = systemCall(SYS_write, To, Buffer, Size);
    cancelSignalOfWrite(Written);
    if (Written < 0)
      return Written;
    return size_t(Written) == Size ? 0 : -ENOSPC;
  }
};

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
  auto *Buffer = static_cast<char *>(mapMemory(MaxChunkSize));
  long Error =
      Buffer ? Copier{From, To, Buffer}.copyFile(*File.header()) : -ENOMEM;
  if (Buffer)
    unmapMemory(Buffer, MaxChunkSize);
  systemCall(SYS_close, To);
  if (Error)
    removeFile(Path);
  return int(-Error);
}

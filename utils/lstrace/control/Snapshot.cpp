#include "control/Snapshot.h"

#include "control/SharedState.h"
#include "reader/LiveOrder.h"
#include "src/SnapshotProtocol.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>

using namespace llvm;

namespace lstrace {
namespace {

/// Another process's file, as SnapshotProtocol.h needs it.
class DescribedTrace {
public:
  DescribedTrace(StringRef Path, SharedState Opened, raw_ostream &OS)
      : Path(Path), State(std::move(Opened)), OS(OS) {
    // Threads that start from now on may be missed, and must not count as lost.
    std::string &Header = Waiting.emplace_back(bytesAt(0, State.header().Size));
    State.setInCopy(Header, "Header.End", Header.size());
  }

  void forEachBlock(auto Visit) {
    using enum format::BlockKind;
    for (auto [Kind, Name] : {std::pair(Chunk, "Kind.Chunk"),
                              {Spilled, "Kind.Spilled"},
                              {Table, "Kind.Table"},
                              {Switches, "Kind.Switches"},
                              {Rules, "Kind.Rules"}})
      for (FileRange Block : State.blocks(Name))
        Visit(Kind, Block.Offset, Block.Size);
  }

  uint64_t baseAt(uint64_t Offset) { return loadAt(Offset, "Chunk.Base"); }
  uint64_t usedAt(uint64_t Offset) { return loadAt(Offset, "Chunk.Used"); }
  static void awaitRecords() { awaitCommittedRecords(); }

  void readChunk(uint64_t Offset, uint64_t Used) {
    Copy = bytesAt(Offset, Used);
    std::atomic_thread_fence(std::memory_order_acquire);
  }

  void keepChunk(uint64_t Used) {
    Copy.resize(alignTo(Used, State.constant("Block.alignment")));
    State.setInCopy(Copy, "Chunk.Used", Used);
    State.setInCopy(Copy, "Block.Size", Copy.size());
    Waiting.push_back(std::move(Copy));
  }

  /// The file may have grown past the mapping.
  void lookAgain() {
    for (const std::string &Each : std::exchange(Waiting, {}))
      OS << Each;
    if (State.hasFailed())
      return;
    if (auto Opened = SharedState::open(Path, SharedState::ReadOnly))
      State = std::move(*Opened);
    else
      State.fail(toString(Opened.takeError()));
  }

  void copyBlock(uint64_t Offset, uint64_t Size) {
    OS << bytesAt(Offset, Size);
  }
  Error takeError() { return State.takeError(); }

private:
  uint64_t loadAt(uint64_t Offset, StringRef Field) {
    return State.load({Offset, State.constant("Block.alignment")}, Field);
  }
  StringRef bytesAt(uint64_t Offset, uint64_t Size) {
    ArrayRef<char> Bytes = State.bytes({Offset, Size}, 0, Size);
    return {Bytes.data(), Bytes.size()};
  }

  StringRef Path;
  SharedState State;
  raw_ostream &OS;
  std::string Copy;
  /// Chunks wait in memory, so that a slow disk does not let the process
  /// overwrite those that are yet to be copied.
  std::vector<std::string> Waiting;
};

} // namespace

Error writeSnapshot(StringRef Path, raw_ostream &OS) {
  Expected<SharedState> State = SharedState::open(Path, SharedState::ReadOnly);
  if (!State)
    return State.takeError();
  DescribedTrace Trace(Path, std::move(*State), OS);
  std::vector<snapshot::ListedChunk> Chunks;
  snapshot::copyBlocks(Trace, Chunks);
  return Trace.takeError();
}

} // namespace lstrace

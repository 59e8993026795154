#include "control/Snapshot.h"

#include "control/SharedState.h"
#include "reader/LiveOrder.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <map>

using namespace llvm;

namespace lstrace {
namespace {

/// The first look at the file, which fixes the snapshot's moment.
struct Moment {
  std::string Header;
  /// By `Base`. Empty for one that was reused before it could be copied.
  std::map<uint64_t, std::string> Chunks;
  uint64_t NewestBase = 0;
};

} // namespace

static std::string copyOf(SharedState &State, FileRange Whole,
                          uint64_t Length) {
  ArrayRef<char> Bytes = State.bytes(Whole, 0, Length);
  return {Bytes.begin(), Bytes.end()};
}

static std::string copyChunk(SharedState &State, FileRange Chunk, uint64_t Base,
                             uint64_t Used) {
  std::string Copy = copyOf(State, Chunk, Used);
  std::atomic_thread_fence(std::memory_order_acquire);
  if (State.load(Chunk, "Chunk.Base") != Base)
    return "";
  Copy.resize(alignTo(Used, State.constant("Block.alignment")));
  State.setInCopy(Copy, "Chunk.Used", Used);
  State.setInCopy(Copy, "Block.Size", Copy.size());
  return Copy;
}

static Expected<Moment> copyChunks(StringRef Trace) {
  Expected<SharedState> State = SharedState::open(Trace, SharedState::ReadOnly);
  if (!State)
    return State.takeError();
  // Threads that start from now on may be missed, and must not count as lost.
  Moment Now;
  Now.Header = copyOf(*State, State->header(), State->header().Size);
  State->setInCopy(Now.Header, "Header.End", Now.Header.size());

  // All are listed before any is copied, so one with a successor is complete.
  for (FileRange Spilled : State->blocks("Kind.Spilled"))
    Now.NewestBase =
        std::max(Now.NewestBase, State->load(Spilled, "Chunk.Base"));
  std::map<uint64_t, FileRange> Listed;
  for (FileRange Chunk : State->blocks("Kind.Chunk"))
    if (uint64_t Base = State->load(Chunk, "Chunk.Base"))
      Listed[Base] = Chunk;
  std::map<uint64_t, uint64_t> Used;
  for (auto [Base, Chunk] : Listed)
    Used[Base] = std::min(State->load(Chunk, "Chunk.Used"), Chunk.Size);
  awaitCommittedRecords();
  // The newest go first, so that a busy process overwrites only the oldest.
  for (auto [Base, Chunk] : reverse(Listed)) {
    Now.NewestBase = std::max(Now.NewestBase, Base);
    Now.Chunks[Base] = copyChunk(*State, Chunk, Base, Used[Base]);
  }
  if (Error Failure = State->takeError())
    return Failure;
  return Now;
}

Error writeSnapshot(StringRef Trace, raw_ostream &OS) {
  Expected<Moment> Now = copyChunks(Trace);
  if (!Now)
    return Now.takeError();
  // A second look finds every table that those chunks need, and the spilled
  // copies of the ones that were emptied meanwhile.
  Expected<SharedState> State = SharedState::open(Trace, SharedState::ReadOnly);
  if (!State)
    return State.takeError();
  OS << Now->Header;
  for (const auto &[Base, Copy] : Now->Chunks)
    OS << Copy;
  for (FileRange Spilled : State->blocks("Kind.Spilled"))
    if (uint64_t Base = State->load(Spilled, "Chunk.Base");
        Base <= Now->NewestBase && Now->Chunks[Base].empty())
      OS << copyOf(*State, Spilled, Spilled.Size);
  for (StringRef Kind : {"Kind.Table", "Kind.Switches", "Kind.Rules"})
    for (FileRange Block : State->blocks(Kind))
      OS << copyOf(*State, Block, Block.Size);
  return State->takeError();
}

} // namespace lstrace

#include "Thread.h"

#include "ForkProof.h"
#include "SafeRead.h"
#include "Warnings.h"
#include "kept/OpenCalls.h"
#include "signals/Masks.h"

#include <sys/rseq.h>

using namespace lstrace::format;

namespace lstrace::runtime {

// It is in no file, so it needs no kind.
// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
constinit ChunkHeader FullChunk = {};
constinit thread_local Thread LSTRACE_HOOK(thread);

namespace {

/// lstraceAppend needs this much room past a record.
constexpr uint32_t Slack = 16;
/// A thread that has filled this many chunks gets large ones.
constexpr uint64_t BusyAfter = 2;
constexpr uint32_t ForkCopySize = sizeof(ChunkHeader) + MaxRestatedSize;

/// Takes the records that are not kept, at the fast path's speed. Threads race
/// on it, but each checks the bounds of the offset that it read.
ChunkHeader *discardChunk() {
  static struct {
    ChunkHeader Header;
    char Records[16 << 10];
  } Discard;
  storeRelease(Discard.Header.Used, sizeof(ChunkHeader));
  storeRelease(Discard.Header.Block.Size, sizeof Discard);
  return &Discard.Header;
}

bool hasRestartableSequences() {
  const auto *Area =
      reinterpret_cast<const rseq *>(threadPointer() + __rseq_offset);
  if (__rseq_size && int(loadAcquire(Area->cpu_id)) >= 0)
    return true;
  static bool Warned;
  if (!__atomic_exchange_n(&Warned, true, __ATOMIC_RELAXED) && !isEmulated())
    warn("restartable sequences (rseq) are not available, so recording is "
         "much slower");
  return false;
}

} // namespace

void Thread::restate(const ChunkHeader *Previous) {
  ChunkHeader &Chunk = *Held.Chunk;
  restateOpenCalls(Chunk, min(Chunk.Block.Size / 4, MaxRestatedSize), Previous,
                   Cursor.Current);
}

void Thread::publish() {
  ChunkHeader &Chunk = *Held.Chunk;
  Chunk.Ticks = readTicks();
  Chunk.Index = NextIndex++;
  Chunk.Thread = Id;
  Chunk.ThreadSerial = Serial;
  Chunk.LostAfter = Loss::None;
  Chunk.LostBefore = Lost;
  Chunk.Flags = ChunkIsSealed;
  sealAt(Chunk, Chunk.Block.Size - sizeof(uint32_t));
  Lost = Loss::None;
  uint64_t ChunkSerial = fetchAdd(TheProcess.ChunkSerials, 1) % UINT32_MAX + 1;
  storeRelease(Chunk.Base, ChunkSerial << 32 | Held.RingOffset);

  FileHeader &Header = *TheProcess.File.header();
  if (Chunk.Index == 0)
    fetchAdd(Header.Threads, 1);
  TheProcess.Clock.refine(Header);
}

/// For when the ring has nothing else to give.
[[gnu::noinline]] bool Thread::reuseChunk() {
  struct {
    ChunkHeader Header;
    char Calls[256];
  } Kept;
  Kept.Header.Base = 0;
  restateOpenCalls(Kept.Header, sizeof Kept.Calls, Held.Chunk, Cursor.Current);
  if (!PoolHost::settle(*Held.Chunk) || !PoolHost::retire(*Held.Chunk))
    return false;
  markEmpty(*Held.Chunk);
  restate(&Kept.Header);
  publish();
  return true;
}

bool Thread::renewChunk() {
  Pool &Chunks = TheProcess.Chunks;
  bool KeepsAll = TheProcess.Settings.Mode == Mode::All;
  if (!Id) {
    Id = TheProcess.threadId();
    Serial = fetchAdd(TheProcess.ThreadSerials, 1) + 1;
  }
  Pool::Lease Full = Held;
  Pool::Lease Fresh =
      Spare.Chunk ? Chunks.claimAgain(Spare, Id) : Pool::Lease();
  Spare = {};
  if (!Fresh.Chunk)
    Fresh = Full.Chunk ? Chunks.claim(Id, NextIndex >= BusyAfter)
                       : Chunks.claimFirst(Id);
  if (!Fresh.Chunk)
    return Full.Chunk && reuseChunk();

  Held = Fresh;
  restate(Full.Chunk ? Full.Chunk : AtFork);
  // Only a ring loses records. During a pause, calls come and go unrecorded.
  bool KeepsValues = Full.Chunk && !KeepsAll;
  bool CallsNest = !HasFibers && !HasPaused;
  if (KeepsValues)
    TheProcess.LastValues.prepare(*Full.Chunk, *Held.Chunk, CallsNest);
  publish();
  if (KeepsValues)
    TheProcess.LastValues.link(*Full.Chunk, *Held.Chunk, CallsNest);
  if (!Forking)
    dropForkCopy();
  // The next read checks that no handler or mask has changed unseen.
  LstraceFaultMask.ReadsDirectly = false;
  if (Full.Chunk)
    storeRelease(Full.Chunk->Flags, Full.Chunk->Flags | ChunkHasSuccessor);
  // A chunk that could not be copied out is never released, so it stays whole.
  if (Full.Chunk && PoolHost::retire(*Full.Chunk)) {
    Chunks.release(Full);
    if (KeepsAll)
      Spare = Full;
  }
  return true;
}

ChunkHeader *Thread::chunkWithRoom(uint32_t Size) {
  noticeFork();
  HasPaused |= Pauses != 0;
  if (Pauses || !TheProcess.start())
    return nullptr;
  if (!EndIsWatched)
    watchThreadEnd(*this);
  bool HasLost = Held.Chunk && Held.Chunk->LostAfter != Loss::None;
  if (HasLost && TheProcess.Settings.Mode == Mode::All)
    return nullptr;
  bool HasRoom = Held.Chunk && !HasLost &&
                 Held.Chunk->Used + Size + Slack <= Held.Chunk->Block.Size;
  // Even with room: a store that waits for the disk is aborted, and comes here.
  if (TheProcess.File.canRewrite() && (HasRoom || renewChunk()))
    return Held.Chunk;
  if (!Held.Chunk) {
    Lost = TheProcess.File.isFull() ? Loss::NoSpace : Loss::NoChunk;
    TheProcess.File.noteLoss(Lost);
  } else if (!HasLost) {
    Held.Chunk->LostAfter = Loss::NoSpace;
  }
  return nullptr;
}

Token Thread::append(const void *Head, size_t HeadSize, const void *Body,
                     size_t BodySize) {
  uint32_t Header;
  __builtin_memcpy(&Header, Head, sizeof Header);
  ChunkHeader *Chunk = chunkWithRoom(recordSize(Header));
  Cursor.ClockDue = 0;
  if (!Chunk) {
    Cursor.Chunk = Forking ? &FullChunk : discardChunk();
    // A position in the discarded chunk: it names no record, but is not 0.
    return sizeof(ChunkHeader);
  }
  uint32_t Offset = Chunk->Used;
  assert(Offset + recordSize(Header) <= Chunk->Block.Size);
  char *Record = reinterpret_cast<char *>(Chunk) + Offset;
  copyBytes(Record, Head, HeadSize);
  copyBytes(Record + HeadSize, Body, BodySize);
  Token Position = Chunk->Base + Offset;
  storeRelease(Chunk->Used, Offset + recordSize(Header));
  Cursor.Chunk = !Forking && hasRestartableSequences() ? Chunk : &FullChunk;
  return Position;
}

void Thread::dropForkCopy() {
  if (AtFork)
    unmapMemory(AtFork, ForkCopySize);
  AtFork = nullptr;
}

void Thread::end() {
  if (Cursor.Current)
    append(moment<Moment>(Builtin::ThreadEnd));
  Cursor = {&FullChunk, 0};
  noticeFork();
  // A destructor that runs later takes a new chunk.
  if (Held.Chunk && TheProcess.Settings.Mode == Mode::Ring) {
    TheProcess.Chunks.bequeath(Held);
    Held = {};
    EndIsWatched = false;
  }
}

void Thread::beforeFork() {
  // Until afterFork(), the slow path asks which process it is in.
  Cursor.Chunk = &FullChunk;
  ++Forking;
  ForkingIn = systemCall(SYS_getpid);
  if (!Held.Chunk)
    return;
  dropForkCopy();
  AtFork = static_cast<ChunkHeader *>(mapMemory(ForkCopySize));
  if (AtFork)
    restateOpenCalls(*AtFork, MaxRestatedSize, Held.Chunk, Cursor.Current);
}

void Thread::noticeFork() {
  // An emulator wipes no page.
  if (Forking && !__rseq_size && ForkingIn == TheProcess.Id &&
      systemCall(SYS_getpid) != ForkingIn)
    WipedOnFork.wipe();
  TheProcess.noticeFork();
  if (Generation == TheProcess.Generation)
    return;
  Generation = TheProcess.Generation;
  Cursor.Chunk = &FullChunk;
  Held = Spare = {};
  Forking = Id = 0;
  NextIndex = 0;
  Lost = Loss::None;
}

void Thread::afterFork() {
  noticeFork();
  Forking -= Forking != 0;
  if (Held.Chunk)
    dropForkCopy();
}

} // namespace lstrace::runtime

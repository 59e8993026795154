// A thread's records are taken in order. A piece of a capture goes on a stack,
// where it waits for its run. A run goes to the CallStack, which makes its
// events. A missing chunk, a loss that the writer noted, or a record that makes
// no sense becomes a gap. After a gap, the open calls are taken from the next
// chunk's start.
//
// The replay pauses when its next record is later than another thread's, or
// resumes a coroutine that another thread has yet to suspend. Reader.cpp then
// runs that other thread. With a Focus, only the records that the Sieve picks
// are replayed.
#include "reader/ThreadReplay.h"

#include "reader/Output.h"

using namespace llvm;

namespace lstrace {

using format::Builtin;
using Progress = ThreadReplay::Progress;

static constexpr size_t BatchSize = 64;

/// The least size of a builtin record that starts with a Moment, or else 0.
static size_t momentSize(Builtin Kind) {
  switch (Kind) {
  case Builtin::Switch:
  case Builtin::Land:
  case Builtin::Unpause:
    return sizeof(format::Transfer);
  case Builtin::Vfork:
    return sizeof(format::VforkReturn);
  case Builtin::ThreadEnd:
  case Builtin::Pause:
  case Builtin::Mark:
    return sizeof(format::Moment);
  case Builtin::Output:
    return sizeof(format::OutputRecord);
  case Builtin::Evidence:
    return sizeof(format::EvidenceRecord);
  default:
    return 0;
  }
}

ThreadReplay::ThreadReplay(ProcessState &Process, ArrayRef<ChunkEntry> Chunks,
                           ArrayRef<ChunkSummary> Summaries, uint32_t Index,
                           std::vector<Event> &Out)
    : Process(Process), File(Process.File),
      Identity{File.header().Process, Chunks.front().Header.Thread, Index,
               File.host(), &File},
      OwnId(Identity.Id), Out(Out), Stack(Process, Identity, Out),
      ChunksLeft(Chunks), SummariesLeft(Summaries) {
  lookAtNextChunk();
}

Progress ThreadReplay::advance(uint64_t TimeLimit) {
  Progress Made = Progress::Advanced;
  while (Made == Progress::Advanced && Out.size() < BatchSize) {
    if (End && offset() > End->Offset) [[unlikely]]
      return Progress::Stopped;
    Record Next = Record::at(Rest, File);
    if (!Next.Layout && Next.isFlow()) {
      consume(Next);
      continue;
    }
    // Only a plain run leaves alone all that the earlier events refer to.
    if (!Out.empty() && (!Next.Layout || Next.Layout->Hop))
      break;
    if (Chunk)
      Stack.moveTo(Chunk->Base >> 32, offset());
    if (Next.Layout) [[likely]]
      Made = replayRun(Next, TimeLimit);
    else if (!Next.Bytes.empty())
      Made = replayBuiltin(Next, TimeLimit);
    else if (!Rest.empty())
      loseRestOfChunk();
    else
      Made = nextChunk(TimeLimit);
  }
  return Made;
}

void ThreadReplay::extend(ArrayRef<ChunkEntry> Chunks) {
  assert(!Chunk && ChunksLeft.empty());
  ChunksLeft = Chunks.drop_while(
      [&](const ChunkEntry &Each) { return Each.Header.Index < Last.Index; });
  if (goesOnInLastChunk()) {
    NextIndex = Last.Index;
    if (ChunksLeft.front().Header.Used == Last.Used && ChunksLeft.size() == 1)
      ChunksLeft = {};
  } else if (!(Last.Flags & format::ChunkHasSuccessor)) {
    // That chunk may have grown before it was overwritten.
    NextIndex = Last.Index;
  }
  lookAtNextChunk();
}

bool ThreadReplay::goesOnInLastChunk() const {
  return !ChunksLeft.empty() && ChunksLeft.front().Header.Base == Last.Base;
}

void ThreadReplay::lookAtNextChunk() {
  if (goesOnInLastChunk())
    return;
  if (!SummariesLeft.empty())
    Stack.Now = SummariesLeft.front().FirstTime;
  else if (!ChunksLeft.empty())
    Stack.Now = File.timeAt(firstTicksOf(ChunksLeft.front(), File));
}

void ThreadReplay::endChunk() {
  const format::ChunkHeader &Ended = *std::exchange(Chunk, nullptr);
  if (Picked) {
    Stack.reportSkips();
    Stack.Now = Picked->LastTime;
  }
  Picked = nullptr;
  Stack.IsPicking = false;
  if (Bytes.size() < Ended.Used)
    gap(Bytes.empty() ? GapCause::Overwritten : GapCause::Cut);
  else if (Ended.LostAfter != format::Loss::None)
    gap(causeOf(Ended.LostAfter));
  lookAtNextChunk();
}

Progress ThreadReplay::nextChunk(uint64_t TimeLimit) {
  if (Chunk) {
    endChunk();
    return End ? Progress::Stopped : Progress::Advanced;
  }
  if (ChunksLeft.empty()) {
    Bytes = ChunkBytes();
    if (!File.isLive())
      Captures = {};
    return Progress::Finished;
  }

  const format::ChunkHeader &Next = ChunksLeft.front().Header;
  if (now() > TimeLimit)
    return Progress::Early;
  Stack.moveTo(Next.Base >> 32, 0);
  // A gap goes out alone, while the calls that it interrupts are as they were.
  if (Next.Index != std::exchange(NextIndex, Next.Index))
    gap(File.causeOfMissingChunk());
  else if (Next.LostBefore != format::Loss::None)
    gap(causeOf(Next.LostBefore));
  if (Out.empty())
    beginChunk();
  return Progress::Advanced;
}

void ThreadReplay::beginChunk() {
  uint32_t Replayed = goesOnInLastChunk() ? Last.Used : 0;
  Last = ChunksLeft.front().Header;
  File.read(ChunksLeft.front(), Bytes);
  Chunk = &ChunksLeft.front().Header;
  ChunksLeft = ChunksLeft.drop_front();
  const ChunkSummary *Summary =
      SummariesLeft.empty() ? nullptr : &SummariesLeft.front();
  if (Summary) {
    SummariesLeft = SummariesLeft.drop_front();
    Stack.NextRestated = Summary->FirstNumber;
    Stack.NextEntered = Stack.RestatedEnd = Summary->firstEntered();
  }
  NextIndex = Chunk->Index + 1;
  BytesRead += Chunk->Used;
  const Focus *Wanted = Process.Wanted;
  if (Wanted && Wanted->End && Wanted->End->Chunk == Chunk->Base >> 32)
    End = &*Wanted->End;
  ChunkView View(*Chunk, Bytes);
  Rest = View.Records;
  if (Replayed) {
    Rest =
        Rest.drop_front(std::min<size_t>(Replayed - Last.Start, Rest.size()));
    return;
  }
  // After a gap, any event may be the first of a call whose entry was lost.
  bool MayFindLostCalls = NeedsRestart && Chunk->Current;
  if (Bytes.size() >= Chunk->Start && std::exchange(NeedsRestart, false))
    Stack.restart(View, Chunk->Current);
  if (!Process.Picker || !Summary->IsRegular || Bytes.size() != Chunk->Used ||
      MayFindLostCalls || End || Wanted->Whole.contains(Summary))
    return;
  Picked = Summary;
  Stack.IsPicking = true;
  Picks = Process.Picker->pick(*Summary, Bytes, Stack.innermost());
  std::ranges::reverse(Picks);
  goToPick();
}

void ThreadReplay::goToPick() {
  const Bookmark &At = Picks.empty() ? Picked->End : Picks.back().At;
  Rest = ArrayRef<uint8_t>(Bytes).drop_front(At.Offset);
  Stack.NextEntered = Picked->firstEntered() + At.Entries;
  SkippedTicks = At.TicksAt && !Picks.empty()
                     ? loadUnaligned<uint64_t>(&Bytes[At.TicksAt])
                     : 0;
}

[[gnu::noinline]] Progress ThreadReplay::replayPick(const Record &Next,
                                                    format::Token Position,
                                                    ArrayRef<Capture> Taken) {
  bool IsEnd = End && End->Offset == offset() && !End->IsInferred;
  Stack.applySome(Next, Position, Taken,
                  Picks.empty() ? UINT64_MAX : Picks.back().Mask,
                  IsEnd ? End->Index : UINT32_MAX);
  consume(Next);
  if (!Picks.empty()) {
    Picks.pop_back();
    goToPick();
  }
  return IsEnd ? Progress::Stopped : Progress::Advanced;
}

[[gnu::always_inline]] inline Progress
ThreadReplay::replayRun(const Record &Next, uint64_t TimeLimit) {
  if (Next.hasTicks() ? !reaches(Next.ticks(), TimeLimit)
                      : SkippedTicks && !reaches(SkippedTicks, TimeLimit))
    return Progress::Early;
  if (const RunEvent *Hopping = Next.Layout->Hop) {
    Hop Arriving = Hop::of(*Hopping, Next.Bytes.data());
    if (std::exchange(MayWait, true) && Process.Hops.mustWait(Arriving)) {
      Awaited = Arriving.Instance;
      return Progress::Waiting;
    }
  }
  format::Token Position = Chunk->Base + offset();
  ArrayRef<Capture> Taken = Captures.take(Next.Layout->CaptureCount);
  OpenGap.reset();
  if (Picked || End) [[unlikely]]
    return replayPick(Next, Position, Taken);
  Stack.apply(Next, Position, Taken);
  consume(Next);
  return Progress::Advanced;
}

Progress ThreadReplay::replayBuiltin(const Record &Next, uint64_t TimeLimit) {
  auto Kind = static_cast<Builtin>(Next.Id);
  if (momentSize(Kind) && Next.Bytes.size() >= momentSize(Kind)) {
    if (!reaches(loadUnaligned<format::Moment>(Next.Bytes.data()).Ticks,
                 TimeLimit))
      return Progress::Early;
    replayMoment(Next);
  } else if (Kind == Builtin::Unnamed ||
             (Next.Id >= format::FirstRunId && File.mayLackTables())) {
    gap(GapCause::NoTable);
  } else if (Next.Id && Next.Id < format::FirstRunId && !Next.isPiece() &&
             !momentSize(Kind) && File.header().Version > 1) {
    ++Process.UnknownEvents;
  } else if (!Next.isPiece() || !addPiece(Next)) {
    loseRestOfChunk();
    return Progress::Advanced;
  }
  consume(Next);
  return Progress::Advanced;
}

bool ThreadReplay::addPiece(const Record &Next) {
  if (Builtin(Next.Id) != Builtin::Repeat)
    return Captures.add(Builtin(Next.Id), Next.Bytes);
  if (Next.Bytes.size() < sizeof(format::Repetition))
    return false;
  uint32_t At = loadUnaligned<format::Repetition>(Next.Bytes.data()).Offset;
  Record Earlier =
      Record::at(ArrayRef<uint8_t>(Bytes).take_front(offset()).drop_front(
                     std::min(At, offset())),
                 File);
  return Builtin(Earlier.Id) == Builtin::Value &&
         Captures.add(Builtin::Value, Earlier.Bytes);
}

void ThreadReplay::replayMoment(const Record &Next) {
  const uint8_t *Fields = Next.Bytes.data();
  auto Target = [&] { return loadUnaligned<format::Transfer>(Fields).Call; };
  switch (static_cast<Builtin>(Next.Id)) {
  case Builtin::Switch:
    ++Identity.Switches;
    return Stack.switchTo(Target());
  case Builtin::Land:
    ++Identity.Switches;
    return Stack.land(Target());
  case Builtin::Vfork:
    return returnFromVfork(loadUnaligned<format::VforkReturn>(Fields));
  case Builtin::ThreadEnd:
    return Stack.endThread();
  case Builtin::Pause:
    return gap(GapCause::Paused);
  case Builtin::Unpause:
    NeedsRestart = false;
    return Stack.forgetAbove(Target());
  case Builtin::Output:
    if (!Output::isWhole(Next.Bytes))
      return gap(GapCause::Damaged);
    OpenGap.reset();
    Stack.note(EventKind::Output).Record = Fields;
    return;
  case Builtin::Evidence:
    if (Process.Wanted && Process.Wanted->IsStepwise)
      Stack.note(EventKind::Evidence).Record = Fields;
    return;
  default:
    ArrayRef<Capture> Label = Captures.take(1);
    OpenGap.reset();
    Stack.note(EventKind::Mark).Captured =
        Label.empty() ? nullptr : &Label.front();
  }
}

void ThreadReplay::returnFromVfork(const format::VforkReturn &Return) {
  Stack.forgetAbove(Return.Into.Call);
  Identity.Process = Return.Process;
  Identity.Id =
      Return.Process == File.header().Process ? OwnId : Return.Process;
}

bool ThreadReplay::reaches(uint64_t Ticks, uint64_t TimeLimit) {
  Stack.Now = File.timeAt(Ticks);
  return Stack.Now <= TimeLimit;
}

void ThreadReplay::loseRestOfChunk() {
  gap(Bytes.size() < Chunk->Used ? GapCause::Cut : GapCause::Damaged);
  Rest = Rest.take_back(0);
  Picks.clear();
  SkippedTicks = 0;
}

void ThreadReplay::gap(GapCause Cause) {
  if (std::exchange(OpenGap, Cause) != Cause)
    Stack.gap(Cause);
  Captures.clear();
  NeedsRestart = true;
}

void ThreadReplay::consume(const Record &Next) {
  Rest = Rest.drop_front(Next.Bytes.size());
}

} // namespace lstrace

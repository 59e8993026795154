#include "reader/ThreadReplay.h"

using namespace llvm;

namespace lstrace {

using format::Builtin;
using Progress = ThreadReplay::Progress;

static constexpr size_t BatchSize = 64;

/// The size of a builtin record that starts with a Moment, or else 0.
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
  default:
    return 0;
  }
}

ThreadReplay::ThreadReplay(ProcessState &Process, ArrayRef<ChunkEntry> Chunks,
                           uint32_t Index, std::vector<Event> &Out)
    : Process(Process), File(Process.File),
      Identity{File.header().Process, Chunks.front().Header.Thread, Index},
      OwnId(Identity.Id), Out(Out), Stack(Process, Identity, Out),
      ChunksLeft(Chunks) {
  lookAtNextChunk();
}

Progress ThreadReplay::advance(uint64_t TimeLimit) {
  Progress Made = Progress::Advanced;
  while (Made == Progress::Advanced && Out.size() < BatchSize) {
    Record Next = Record::at(Rest, File);
    // Only a plain run leaves alone all that the earlier events refer to.
    if (!Out.empty() && (!Next.Layout || Next.Layout->Hop))
      break;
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

void ThreadReplay::lookAtNextChunk() {
  if (!ChunksLeft.empty())
    Stack.Now = File.timeAt(firstTicksOf(ChunksLeft.front(), File));
}

Progress ThreadReplay::nextChunk(uint64_t TimeLimit) {
  if (const format::ChunkHeader *Ended = std::exchange(Chunk, nullptr)) {
    if (Bytes.size() < Ended->Used)
      gap(Bytes.empty() ? GapCause::Overwritten : GapCause::Cut);
    else if (Ended->LostAfter != format::Loss::None)
      gap(causeOf(Ended->LostAfter));
    lookAtNextChunk();
    return Progress::Advanced;
  }
  if (ChunksLeft.empty()) {
    Bytes = ChunkBytes();
    Captures = {};
    return Progress::Finished;
  }

  const format::ChunkHeader &Next = ChunksLeft.front().Header;
  if (now() > TimeLimit)
    return Progress::Early;
  // A gap goes out alone, while the calls that it interrupts are as they were.
  if (Next.Index != std::exchange(NextIndex, Next.Index))
    gap(File.causeOfMissingChunk());
  else if (Next.LostBefore != format::Loss::None)
    gap(causeOf(Next.LostBefore));
  if (!Out.empty())
    return Progress::Advanced;

  File.read(ChunksLeft.front(), Bytes);
  ChunksLeft = ChunksLeft.drop_front();
  Chunk = &Next;
  NextIndex = Next.Index + 1;
  BytesRead += Next.Used;
  ChunkView View(Next, Bytes);
  Rest = View.Records;
  if (Bytes.size() >= Next.Start && std::exchange(NeedsRestart, false))
    Stack.restart(View.Restated, Next.Current);
  return Progress::Advanced;
}

[[gnu::always_inline]] inline Progress
ThreadReplay::replayRun(const Record &Next, uint64_t TimeLimit) {
  if (Next.hasTicks() && !reaches(Next.ticks(), TimeLimit))
    return Progress::Early;
  if (const Step *Hopping = Next.Layout->Hop) {
    Hop Arriving = Hop::of(*Hopping, Next.Bytes.data());
    if (std::exchange(MayWait, true) && Process.Hops.mustWait(Arriving)) {
      Awaited = Arriving.Instance;
      return Progress::Waiting;
    }
  }
  format::Token Position = Chunk->Base + (Rest.data() - Bytes.data());
  Stack.apply(Next, Position, Captures.take(Next.Layout->CaptureCount));
  OpenGap.reset();
  consume(Next);
  return Progress::Advanced;
}

Progress ThreadReplay::replayBuiltin(const Record &Next, uint64_t TimeLimit) {
  auto Kind = static_cast<Builtin>(Next.Id);
  bool IsPiece = Kind >= Builtin::Value && Kind <= Builtin::Difference;
  if (Next.Bytes.size() == momentSize(Kind)) {
    if (!reaches(loadUnaligned<format::Moment>(Next.Bytes.data()).Ticks,
                 TimeLimit))
      return Progress::Early;
    replayMoment(Next);
  } else if (Kind == Builtin::Unnamed ||
             (Next.Id >= format::FirstRunId && File.mayLackTables())) {
    gap(GapCause::NoTable);
  } else if (!IsPiece || !Captures.add(Kind, Next.Bytes)) {
    loseRestOfChunk();
    return Progress::Advanced;
  }
  consume(Next);
  return Progress::Advanced;
}

void ThreadReplay::replayMoment(const Record &Next) {
  const uint8_t *Fields = Next.Bytes.data();
  auto Target = [&] { return loadUnaligned<format::Transfer>(Fields).Call; };
  switch (static_cast<Builtin>(Next.Id)) {
  case Builtin::Switch:
    return Stack.switchTo(Target());
  case Builtin::Land:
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
  default:
    ArrayRef<Capture> Label = Captures.take(1);
    OpenGap.reset();
    return Stack.mark(Label.empty() ? nullptr : &Label.front());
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
  Rest = {};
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

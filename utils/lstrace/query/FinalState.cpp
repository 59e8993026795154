// Decoding every value of a large trace would be slow, so the state is found in
// up to four narrow readings:
//
// 1. The first decodes no values. It finds the calls that are open at the end,
//    and the last ones that ended.
// 2. The second decodes the last stores of just those calls.
// 3. Their frames may show memory that other calls wrote later. If the last
//    chunks overwrite such a scalar, nothing before that store matters.
// 4. The last reading follows that memory, from the earliest time that matters.
#include "query/FinalState.h"

#include "query/MemoryFollower.h"
#include "query/ProgramState.h"
#include "query/Seeking.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The last calls that have ended, in a ring.
class RecentCalls {
public:
  void add(const Event &Ending, Frame Last, size_t Capacity, bool HasValues) {
    if (Capacity == 0)
      return;
    if (Ring.size() < Capacity)
      Ring.emplace_back();
    FinalState::EndedCall &Oldest = Ring[Count++ % Capacity];
    Oldest.Last = std::move(Last);
    Oldest.How = Ending.Kind;
    Oldest.Result = HasValues && Ending.Kind == EventKind::Return
                        ? decodeResult(Ending)
                        : std::nullopt;
  }

  std::vector<FinalState::EndedCall> takeLatestFirst() {
    if (!Ring.empty())
      std::rotate(Ring.begin(), Ring.begin() + Count % Ring.size(), Ring.end());
    std::ranges::reverse(Ring);
    return std::move(Ring);
  }

private:
  std::vector<FinalState::EndedCall> Ring;
  uint64_t Count = 0;
};

class Replayer {
public:
  /// Only the calls that the focus names get values, as they last saw them.
  Replayer(const Traces &Input, const Focus &Wanted, size_t RecentCount)
      : Events(Input, &Wanted), Wanted(Wanted), RecentCount(RecentCount),
        Recent(Events.threads().size()), Values(Input) {
    Values.FollowsMemory = false;
  }

  FinalState replay() {
    while (const Event *Next = Events.next())
      observe(*Next);
    collectThreads();
    collectOtherCalls();
    return std::move(State);
  }

private:
  struct Tracked {
    /// Null once it has ended, or has been collected.
    const Call *Open = nullptr;
    uint64_t GapsBefore = 0;
    bool HasValues = false;
  };

  void observe(const Event &Next) {
    if (Next.Kind == EventKind::Gap) {
      State.Gaps.insert(Next.Cause);
      // That one is about a single coroutine, which is restated at once.
      GapCount += Next.Cause != GapCause::MissingHop;
    }
    if (Next.startsCall())
      Calls[*Next.In].HasValues =
          Wanted.ofNumber(Next.In->Number) != Detail::Nothing;
    bool HasValues = Next.In && Calls[*Next.In].HasValues;
    Values.observe(Next, HasValues);
    if (!Next.Where)
      return;
    Tracked &Own = Calls[*Next.In];
    Own.Open = Next.endsCall() ? nullptr : Next.In;
    Own.GapsBefore = GapCount;
    if (Next.Kind == EventKind::Line)
      return;
    LastThread = Next.On;
    if (Next.endsCall() && !Next.isHidden())
      Recent[Next.On->Index].add(Next,
                                 HasValues ? Values.frameOf(*Next.In)
                                           : Values.ownFrame(*Next.In),
                                 RecentCount, Own.HasValues);
  }

  Frame takeFrame(const Call &Open) {
    Frame Taken = Values.frameOf(Open);
    if (Open.LastSite != Taken.Where)
      Taken.moveTo(*Open.LastSite);
    Calls[Open].Open = nullptr;
    return Taken;
  }

  void collectThreads() {
    std::vector<Reader::ThreadState> All = Events.threads();
    bool AnyIsOpen = any_of(All, std::mem_fn(&Reader::ThreadState::Innermost));
    for (auto [On, Innermost] : All) {
      if (AnyIsOpen ? !Innermost : On != LastThread)
        continue;
      FinalState::ThreadState &New = State.Threads.emplace_back();
      New.Id = On->Id;
      New.Recent = Recent[On->Index].takeLatestFirst();
      for (const Call *Each = Innermost; Each && !Each->IsSuspended;
           Each = Each->Parent.get())
        New.Open.push_back(takeFrame(*Each));
    }
  }

  void collectOtherCalls() {
    std::vector<Tracked> Others;
    copy_if(Calls, std::back_inserter(Others), std::mem_fn(&Tracked::Open));
    sort(Others, [](const Tracked &A, const Tracked &B) {
      return A.Open->Serial > B.Open->Serial;
    });
    for (auto [Open, GapsBefore, HasValues] : Others) {
      if (Open->IsSuspended)
        State.Suspended.push_back(
            {takeFrame(*Open), Open->WasCutOff || GapsBefore != GapCount});
      else
        State.Parked.push_back(takeFrame(*Open));
    }
    std::ranges::reverse(State.Suspended);
  }

  Reader Events;
  const Focus &Wanted;
  size_t RecentCount;
  std::vector<RecentCalls> Recent;
  ProgramState Values;
  PerCall<Tracked> Calls;
  const Thread *LastThread = nullptr;
  uint64_t GapCount = 0;
  FinalState State;
};

/// Memory that a frame shows, and the time from which writes to it matter.
struct NeededMemory {
  uint64_t Since;
  Extent Where;
  uint64_t Call;
  /// A store to all of it leaves nothing to learn from earlier events.
  bool IsReplaceable;
};

} // namespace

/// `Visit` is also told whether the call has ended.
static void forEachFrame(FinalState &State,
                         function_ref<void(Frame &, bool)> Visit) {
  for (FinalState::ThreadState &Each : State.Threads) {
    for (Frame &Open : Each.Open)
      Visit(Open, false);
    for (FinalState::EndedCall &Ended : Each.Recent)
      Visit(Ended.Last, true);
  }
  for (Frame &Each : State.Parked)
    Visit(Each, false);
  for (FinalState::Coroutine &Each : State.Suspended)
    Visit(Each.Last, false);
}

/// Spares the reading of all that comes before a replacing store in `Tail`.
static void skipToLastStores(const Traces &Input, const Focus &Tail,
                             MutableArrayRef<NeededMemory> All) {
  std::multimap<uint64_t, NeededMemory *> ByFirstBit;
  DenseMap<uint64_t, bool> HasEnded;
  for (NeededMemory &Each : All)
    if (Each.IsReplaceable) {
      ByFirstBit.emplace(Each.Where.FirstBit, &Each);
      HasEnded[Each.Call] = false;
    }
  if (ByFirstBit.empty())
    return;
  Reader Events(Input, &Tail);
  while (const Event *Next = Events.next()) {
    if (Next->endsCall() && HasEnded.contains(Next->In->Number))
      HasEnded[Next->In->Number] = true;
    if (Next->Kind != EventKind::Store || Next->IsRestated ||
        !Next->Where->hasAddress() || Next->Where->Bits)
      continue;
    for (NeededMemory *Each : make_second_range(
             make_range(ByFirstBit.equal_range(8 * Next->lastField()))))
      if (8 * Next->Where->Layout->Size == Each->Where.Bits &&
          !(Next->Where->Flags & format::SiteIsBinding) &&
          !HasEnded[Each->Call])
        Each->Since = std::max(Each->Since, Next->Time);
  }
}

/// Adds what other calls and threads have written, up to each call's end.
/// `Tail` has the last chunks, with the ends of all the calls that have ended.
static void addOthersWrites(const Traces &Input, const Focus &Tail,
                            FinalState &State) {
  std::vector<NeededMemory> Waiting;
  DenseMap<uint64_t, Frame *> Outdated;
  Focus Wanted;
  Wanted.End = Tail.End;
  forEachFrame(State, [&](Frame &Called, bool HasEnded) {
    Outdated[Called.Number] = &Called;
    for (Locals::Entry &Each : Called.Variables.entries()) {
      // A call has seen all changes to its own locals by the time that it ends.
      if (HasEnded && Each.isLocal())
        Each.Where = {};
      if (Each.Where.HasAddress)
        Waiting.push_back(
            {Called.neededSince(Each).Time, Each.Where, Called.Number,
             !Each.isLocal() && Each.Steps.size() == 1 &&
                 Each.Where.Bits <= 64 && !Each.Where.Layout->isRecord()});
      // Its own stores are placed by where it has said that its locals are.
      if (Each.Where.HasAddress && Each.isLocal())
        focusOnCall(Called.Number, Called.Instance, Detail::LastValues, Wanted);
    }
  });
  skipToLastStores(Input, Tail, Waiting);
  std::ranges::sort(Waiting, std::greater(), &NeededMemory::Since);
  MemoryFollower Follower{KnownMemory(*Input.Files.front())};
  if (!Waiting.empty()) {
    focusOnTime(Input, Wanted, Waiting.back().Since);
    Reader Events(Input, &Wanted);
    while (const Event *Next = Events.next(/*WithRenewals=*/true)) {
      for (; !Waiting.empty() && Waiting.back().Since <= Next->Time;
           Waiting.pop_back())
        Follower.follow(Waiting.back().Where);
      Follower.Memory.Now = Moment::before(*Next);
      if (auto Ended = Next->endsCall() ? Outdated.find(Next->In->Number)
                                        : Outdated.end();
          Ended != Outdated.end()) {
        Follower.Memory.update(*Ended->second);
        Outdated.erase(Ended);
      }
      Follower.observe(*Next);
    }
  }
  for (Frame *Each : make_second_range(Outdated))
    Follower.Memory.update(*Each);
}

FinalState FinalState::of(const Traces &Input, size_t RecentCount,
                          std::optional<EventId> At) {
  Focus Wanted;
  Wanted.End = At;
  focusOnLastCalls(Input, RecentCount, Wanted);
  Focus Tail = Wanted;
  // The first reading finds the calls, so that the second decodes only theirs.
  FinalState State = Replayer(Input, Wanted, RecentCount).replay();
  forEachFrame(State, [&](const Frame &Each, bool) {
    focusOnCall(Each.Number, Each.Instance, Detail::LastValues, Wanted);
  });
  State = Replayer(Input, Wanted, RecentCount).replay();
  addOthersWrites(Input, Tail, State);
  return State;
}

void FinalState::keepStackOf(uint64_t Call) {
  for (ThreadState &Each : Threads)
    Each.Open.erase(Each.Open.begin(),
                    std::ranges::find(Each.Open, Call, &Frame::Number));
  erase_if(Threads, [](const ThreadState &Each) { return Each.Open.empty(); });
  Parked.clear();
  Suspended.clear();
}

} // namespace lstrace

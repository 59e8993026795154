#include "query/FinalState.h"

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
  /// Only the calls that the focus names get values. What others write counts
  /// from the time `From` on, if that is given.
  Replayer(const Traces &Input, const Focus &Wanted, size_t RecentCount,
           std::optional<uint64_t> From = std::nullopt)
      : Events(Input, &Wanted), Wanted(Wanted), RecentCount(RecentCount),
        From(From), Recent(Events.threads().size()), Values(Input) {
    Values.FollowsMemory = From.has_value();
  }

  FinalState replay() {
    while (const Event *Next = Events.next(/*WithRenewals=*/true))
      observe(*Next);
    collectThreads();
    collectOtherCalls();
    return std::move(State);
  }

  /// After that: the time from which others may have written the open calls'
  /// locals.
  uint64_t LocalsCheckedAt = UINT64_MAX;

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
    // Before that time, only some of the others' stores are read.
    if (HasValues || !Next.isStore() || (From && Next.Time >= *From))
      Values.observe(Next, HasValues);
    if (!Next.Where || Next.renewsMemory())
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
    if (!Open.Addresses.empty())
      LocalsCheckedAt = std::min(LocalsCheckedAt, Taken.CheckedAt.Time);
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
  std::optional<uint64_t> From;
  std::vector<RecentCalls> Recent;
  ProgramState Values;
  PerCall<Tracked> Calls;
  const Thread *LastThread = nullptr;
  uint64_t GapCount = 0;
  FinalState State;
};

} // namespace

static void forEachFrame(const FinalState &State,
                         function_ref<void(const Frame &)> Visit) {
  for (const FinalState::ThreadState &Each : State.Threads) {
    for_each(Each.Open, Visit);
    for (const FinalState::EndedCall &Ended : Each.Recent)
      Visit(Ended.Last);
  }
  for_each(State.Parked, Visit);
  for (const FinalState::Coroutine &Each : State.Suspended)
    Visit(Each.Last);
}

FinalState FinalState::of(const Traces &Input, size_t RecentCount,
                          std::optional<EventId> At) {
  Focus Wanted;
  Wanted.End = At;
  focusOnLastCalls(Input, RecentCount, Wanted);
  // The first reading finds the calls, so that the second decodes only theirs.
  forEachFrame(
      Replayer(Input, Wanted, RecentCount).replay(), [&](const Frame &Each) {
        focusOnCall(Each.Number, Each.Instance, Detail::LastValues, Wanted);
      });
  Replayer OwnValues(Input, Wanted, RecentCount);
  FinalState AsSeen = OwnValues.replay();
  // A third reads all that others may have written there since.
  uint64_t From = OwnValues.LocalsCheckedAt;
  forEachFrame(AsSeen, [&](const Frame &Called) {
    for (const Locals::Entry &Each : Called.Variables.entries())
      if (Each.Where)
        From = std::min(From, Each.Since.Time);
  });
  if (From == UINT64_MAX)
    return AsSeen;
  focusOnTime(Input, Wanted, From);
  return Replayer(Input, Wanted, RecentCount, From).replay();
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

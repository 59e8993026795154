#include "query/FinalState.h"

#include "query/Seeking.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The last calls that have ended, in a ring that reuses their memory.
class RecentCalls {
public:
  void add(const Event &Ending, Frame &Last, size_t Capacity, bool HasValues) {
    if (Capacity == 0)
      return;
    if (Ring.size() < Capacity)
      Ring.emplace_back();
    FinalState::EndedCall &Oldest = Ring[Count++ % Capacity];
    std::swap(Oldest.Last, Last);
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
  /// Only the calls that the focus names get values.
  Replayer(const Traces &Input, const Focus &Wanted, size_t RecentCount)
      : Events(Input, &Wanted), Wanted(Wanted), RecentCount(RecentCount),
        Recent(Events.threads().size()) {}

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
      Values.observe(Next);
      State.Gaps.insert(Next.Cause);
      // That one is about a single coroutine, which is restated at once.
      GapCount += Next.Cause != GapCause::MissingHop;
    }
    if (!Next.Where)
      return;
    Tracked &Own = Calls[*Next.In];
    if (Next.startsCall())
      Own.HasValues = Wanted.ofNumber(Next.In->Number) != Detail::Nothing;
    if (Own.HasValues)
      Values.observe(Next);
    else if (!Next.isStore())
      Values[*Next.In].observe(Next, nullptr);
    Own.Open = Next.endsCall() ? nullptr : Next.In;
    Own.GapsBefore = GapCount;
    if (Next.Kind == EventKind::Line)
      return;
    LastThread = Next.On;
    if (Next.endsCall() && !Next.isHidden())
      Recent[Next.On->Index].add(Next, Values[*Next.In], RecentCount,
                                 Own.HasValues);
  }

  Frame takeFrame(const Call &Open) {
    Frame Taken = std::move(Values[Open]);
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
  Frames Values;
  PerCall<Tracked> Calls;
  const Thread *LastThread = nullptr;
  uint64_t GapCount = 0;
  FinalState State;
};

} // namespace

FinalState FinalState::of(const Traces &Input, size_t RecentCount,
                          std::optional<EventId> At) {
  Focus Wanted;
  Wanted.End = At;
  focusOnLastCalls(Input, RecentCount, Wanted);
  // The first reading finds the calls, so that the second decodes only theirs.
  FinalState Outlined = Replayer(Input, Wanted, RecentCount).replay();
  auto Want = [&](const Frame &Each) {
    Wanted.Calls[Each.Number] = Detail::LastValues;
    if (Each.Instance)
      Wanted.Instances[*Each.Instance] = Detail::LastValues;
  };
  for (const ThreadState &Each : Outlined.Threads) {
    for_each(Each.Open, Want);
    for (const EndedCall &Ended : Each.Recent)
      Want(Ended.Last);
  }
  for_each(Outlined.Parked, Want);
  for (const Coroutine &Each : Outlined.Suspended)
    Want(Each.Last);
  return Replayer(Input, Wanted, RecentCount).replay();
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

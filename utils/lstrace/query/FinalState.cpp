#include "query/FinalState.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The last calls that have ended, in a ring that reuses their memory.
class RecentCalls {
public:
  void add(const Event &Ending, Frame &Last, size_t Capacity) {
    if (Capacity == 0)
      return;
    if (Ring.size() < Capacity)
      Ring.emplace_back();
    FinalState::EndedCall &Oldest = Ring[Count++ % Capacity];
    std::swap(Oldest.Last, Last);
    Oldest.How = Ending.Kind;
    Oldest.Result =
        Ending.Kind == EventKind::Return ? decodeResult(Ending) : std::nullopt;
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
  Replayer(const Traces &Input, size_t RecentCount)
      : Events(Input), RecentCount(RecentCount),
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
  };

  void observe(const Event &Next) {
    Values.observe(Next);
    if (Next.Kind == EventKind::Gap) {
      State.Gaps.insert(Next.Cause);
      // That one is about a single coroutine, which is restated at once.
      GapCount += Next.Cause != GapCause::MissingHop;
    }
    if (!Next.Where)
      return;
    LastThread = Next.On;
    Calls[*Next.In] = {Next.endsCall() ? nullptr : Next.In, GapCount};
    if (Next.endsCall() && Next.Kind != EventKind::Forget)
      Recent[Next.On->Index].add(Next, Values[*Next.In], RecentCount);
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
           Each = Each->Parent.get()) {
        New.Open.push_back(Values[*Each]);
        Calls[*Each].Open = nullptr;
      }
    }
  }

  void collectOtherCalls() {
    std::vector<Tracked> Others;
    copy_if(Calls, std::back_inserter(Others), std::mem_fn(&Tracked::Open));
    sort(Others, [](const Tracked &A, const Tracked &B) {
      return A.Open->Serial > B.Open->Serial;
    });
    for (auto [Open, GapsBefore] : Others) {
      if (Open->IsSuspended)
        State.Suspended.push_back({std::move(Values[*Open]),
                                   Open->WasCutOff || GapsBefore != GapCount});
      else
        State.Parked.push_back(std::move(Values[*Open]));
    }
    std::ranges::reverse(State.Suspended);
  }

  Reader Events;
  size_t RecentCount;
  std::vector<RecentCalls> Recent;
  Frames Values;
  PerCall<Tracked> Calls;
  const Thread *LastThread = nullptr;
  uint64_t GapCount = 0;
  FinalState State;
};

} // namespace

FinalState FinalState::of(const Traces &Input, size_t RecentCount) {
  return Replayer(Input, RecentCount).replay();
}

} // namespace lstrace

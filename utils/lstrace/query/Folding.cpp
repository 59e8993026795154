#include "query/Folding.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr uint64_t RoundsKeptFirst = 2;
constexpr uint64_t FewestRoundsFolded = 8;

/// Finds the folds of one call.
class LoopWatcher {
public:
  void restart(uint64_t Serial) {
    Owner = Serial;
    Round = 1;
    PlainRounds = 0;
    IsNotable = false;
    Now = RoundStart = Previous = FoldStart = {};
    LastRoundOf.clear();
    Folds.clear();
  }

  void step(const Site *Where) {
    uint64_t &LastRound = LastRoundOf[Where];
    if (LastRound == Round)
      endRound();
    IsNotable |= LastRound == 0;
    LastRound = Round;
    ++Now.Steps;
  }

  void countEvent() { ++Now.Events; }
  void keepRound() { IsNotable = true; }

  /// Takes over the counts and folds of a callee that has ended.
  void absorb(LoopWatcher &Callee) {
    Now.Events += Callee.Now.Events;
    Callee.moveFoldsTo(Folds);
  }

  void moveFoldsTo(std::vector<Fold> &To) {
    endFold();
    append_range(To, Folds);
    Folds.clear();
  }

private:
  /// How much the call had done at some point.
  struct Tally {
    uint64_t Steps = 0, Events = 0;
    size_t Folds = 0;
  };

  void endRound() {
    if (std::exchange(IsNotable, false)) {
      endFold();
    } else {
      if (PlainRounds++ == RoundsKeptFirst)
        FoldStart = RoundStart;
      Previous = RoundStart;
      if (isLong())
        dropInnerFolds();
    }
    Now.Folds = Folds.size();
    RoundStart = Now;
    ++Round;
  }

  /// The last plain round is kept too.
  bool isLong() const {
    return PlainRounds > RoundsKeptFirst + FewestRoundsFolded;
  }

  /// Nobody sees a fold within a fold, so memory follows what is shown.
  void dropInnerFolds() {
    assert(FoldStart.Folds <= Previous.Folds && Previous.Folds <= Folds.size());
    Folds.erase(Folds.begin() + FoldStart.Folds,
                Folds.begin() + Previous.Folds);
    Previous.Folds = FoldStart.Folds;
  }

  void endFold() {
    if (isLong())
      Folds.push_back({Owner, FoldStart.Steps, Previous.Steps,
                       Previous.Events - FoldStart.Events});
    PlainRounds = 0;
  }

  uint64_t Owner = 0;
  SmallDenseMap<const Site *, uint64_t, 16> LastRoundOf;
  uint64_t Round = 1;
  uint64_t PlainRounds = 0;
  bool IsNotable = false;
  /// `Previous` is the start of the last plain round.
  Tally Now, RoundStart, Previous, FoldStart;
  std::vector<Fold> Folds;
};

class FoldFinder {
public:
  explicit FoldFinder(const Selection &Chosen) : Events(Chosen) {}

  std::vector<Fold> find() {
    while (const Event *Next = Events.next())
      if (Next->Where)
        observe(*Next);
      else
        keepRounds(Next->In);
    for (State &Open : Calls)
      Open.Loops.moveFoldsTo(Folds);
    sort(Folds, [](const Fold &A, const Fold &B) {
      return std::pair(A.Call, A.Begin) < std::pair(B.Call, B.Begin);
    });
    return std::move(Folds);
  }

private:
  struct State {
    LoopWatcher Loops;
    uint64_t Serial = 0;
    /// The creator's state, which it may since have passed on.
    State *Creator = nullptr;
    uint64_t CreatorSerial = 0;

    State *creator() const {
      return Creator && Creator->Serial == CreatorSerial ? Creator : nullptr;
    }
  };

  void observe(const Event &Next) {
    State &Own = Calls[*Next.In];
    if (Next.startsCall()) {
      const Call *Creator = Events.creatorOf(*Next.In);
      Own.Serial = Next.In->Serial;
      Own.Loops.restart(Own.Serial);
      Own.Creator = Creator ? &Calls[*Creator] : nullptr;
      Own.CreatorSerial = Creator ? Creator->Serial : 0;
    }
    if (Events.isShown()) {
      if (State *Stepping = Next.startsCall() ? Own.creator() : &Own)
        Stepping->Loops.step(Next.Where);
      Own.Loops.countEvent();
      if (Seen.insert(Next.Where).second || Next.Kind == EventKind::Mark)
        keepRounds(Next.In);
    }
    if (!Next.endsCall())
      return;
    if (State *Creator = Own.creator(); Creator && !Next.In->HasInstance)
      Creator->Loops.absorb(Own.Loops);
    Own.Loops.moveFoldsTo(Folds);
    Own.Serial = 0;
  }

  void keepRounds(const Call *Innermost) {
    for (State *Each = Innermost ? &Calls[*Innermost] : nullptr; Each;
         Each = Each->creator())
      Each->Loops.keepRound();
  }

  Selection::Cursor Events;
  PerCall<State> Calls;
  DenseSet<const Site *> Seen;
  std::vector<Fold> Folds;
};

} // namespace

std::vector<Fold> findFolds(const Selection &Chosen) {
  return FoldFinder(Chosen).find();
}

FoldFilter::Verdict FoldFilter::step(const Call &Looping) {
  Progress &Made = Calls[Looping];
  if (Made.IsFoldedWhole)
    return {.IsFolded = true};
  uint64_t Step = Made.Steps++;
  if (Made.Ahead.empty() || Step < Made.Ahead.front().Begin)
    return {};
  const Fold &Current = Made.Ahead.front();
  if (Step + 1 == Current.End)
    Made.Ahead = Made.Ahead.drop_front();
  return {true, Step == Current.Begin ? &Current : nullptr, &Looping};
}

FoldFilter::Verdict FoldFilter::judge(const Event &Next,
                                      Selection::Cursor &From) {
  if (!Next.Where)
    return {};
  if (!Next.startsCall())
    return From.isShown() ? step(*Next.In) : Verdict();
  const Call *Creator = From.creatorOf(*Next.In);
  Verdict Given = Creator && From.isShown() ? step(*Creator) : Verdict();
  auto Own = std::ranges::equal_range(Folds, Next.In->Serial, {}, &Fold::Call);
  Calls[*Next.In] = {{Own.begin(), Own.end()}, 0, Given.IsFolded};
  return Given;
}

} // namespace lstrace

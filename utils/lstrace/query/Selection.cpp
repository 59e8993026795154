// Whether a call is shown can depend on later events, so the trace is read
// several times, and only as each filter requires:
//
// 1. --where and --ever: a reading tests each candidate, and notes those that
//    pass.
// 2. A reading of only entries and returns finds the chunks that hold the
//    chosen calls. The later readings skip all other chunks.
// 3. --callers: a reading notes the calls above each chosen one.
// 4. --before and --after: a reading notes the ranges of events around matches.
// 5. --last: a reading counts the events that pass. If no filter chooses calls,
//    it reads only the trace's end, and reaches further back if that was too
//    little.
//
// A Cursor then decides each event from those notes alone.
#include "query/Selection.h"

#include "query/ConditionTester.h"
#include "query/Seeking.h"

using namespace llvm;

namespace lstrace {

Expected<Selection> Selection::create(const Traces &Input, Filters Given) {
  Selection Chosen(Input, std::move(Given));
  const Filters &Wanted = Chosen.Wanted;
  if (Error Failure = Chosen.Wanted.matchFunctions(Input))
    return Failure;
  if (Wanted.Call && Input.Files.size() == 1)
    if (Error Failure = lastEventOf(Input, *Wanted.Call).takeError())
      return Failure;
  if (Wanted.hasConditions())
    if (Error Failure = Chosen.findCallsThatMeetConditions())
      return Failure;
  // The events around a match may be anywhere.
  if (Wanted.choosesCalls() && Input.Files.size() == 1 && !Wanted.Before &&
      !Wanted.After)
    Chosen.seekChosenCalls();
  if (Wanted.WithCallers)
    Chosen.findCallers();
  if (Wanted.Before || Wanted.After)
    Chosen.findContext();
  if (Wanted.Last)
    Chosen.seekLastEvents();
  Chosen.MostEvents = Wanted.First.value_or(UINT64_MAX);
  return Chosen;
}

/// A first reading outlines the chosen calls. Later ones read only the chunks
/// that those were seen in, but whole, so that every field is exact.
void Selection::seekChosenCalls() {
  // Naming more calls than this would cost more than reading them all.
  constexpr size_t MostCalls = 100'000;
  Focus Outlined;
  if (Wanted.Call)
    focusOnCall(*Wanted.Call, std::nullopt, Detail::Outline, Outlined);
  else if (!Wanted.hasConditions() && !Wanted.Instance)
    focusOnFunctions(Wanted.Named, Detail::Outline, Outlined);
  for (uint64_t Number = 0; Number < MeetsConditions.keyLimit(); ++Number) {
    if (MeetsConditions.contains(Number))
      focusOnCall(Number, std::nullopt, Detail::Outline, Outlined);
    if (Outlined.Calls.size() > MostCalls)
      return;
  }
  Needed = std::move(Outlined);
  focusOnMatches();
}

void Selection::focusOnMatches() {
  Focus Found;
  bool HasThreads = Input->Files.front()->threads().size() > 1;
  PerCall<uint64_t> Starts;
  uint32_t LastChunk = UINT32_MAX;
  for (Cursor Matches(*this); const Event *Next = Matches.next();) {
    if (!Matches.IsMatch)
      continue;
    if (std::exchange(LastChunk, Next->Chunk) != Next->Chunk)
      focusOnEvent(*Input, Next->id(), Found);
    if (Next->startsCall())
      Starts[*Next->In] = Next->Time;
    // Another thread may be the one that has changed its locals meanwhile.
    if (HasThreads && Next->endsCall() && Next->In->Callee->HasWatches)
      focusOnTime(*Input, Found, Starts[*Next->In], Next->Time);
  }
  Needed = std::move(Found);
}

void Selection::findCallers() {
  Reader Events(*Input, Needed ? &*Needed : nullptr);
  while (const Event *Next = Events.next())
    if (Next->startsCall() && isChosen(*Next->In))
      for (const Call *Above = Next->In->creator();
           Above && IsAboveChosen.insert(*Above);)
        Above = Above->creator();
  if (Needed)
    focusOnMatches();
}

void Selection::findContext() {
  std::vector<Range> Found;
  for (Cursor Matches(*this); const Event *Next = Matches.nextShown();) {
    if (Next->Kind == EventKind::Gap)
      continue;
    uint64_t First = Matches.Seen - std::min(Matches.Seen, Wanted.Before);
    if (Found.empty() || Found.back().second < First)
      Found.emplace_back(First, 0);
    Found.back().second = SaturatingAdd(Matches.Seen, Wanted.After);
  }
  Context = std::move(Found);
}

/// False unless the last events are all in the part that is read whole.
bool Selection::countLastEvents(uint64_t ExactFrom) {
  EventsToSkip = 0;
  EndedAt.clear();
  std::vector<uint64_t> Ends;
  uint64_t Exact = 0;
  Cursor All(*this);
  while (const Event *Next = All.nextShown()) {
    Exact = Next->IsPicked || Next->Time < ExactFrom ? 0 : Exact + 1;
    if (Needed && Next->endsCall()) {
      Ends.resize(std::max<size_t>(Ends.size(), Next->In->Serial + 1),
                  UINT64_MAX);
      Ends[Next->In->Serial] = All.Passed;
    }
  }
  EndedAt = std::move(Ends);
  EventsToSkip = All.Passed - std::min(All.Passed, *Wanted.Last);
  return Exact >= *Wanted.Last;
}

void Selection::seekLastEvents() {
  // Other filters go by all that is above a call, which only a whole reading
  // has.
  if (!Wanted.choosesCalls() && !Wanted.Depth && Wanted.Excluded.empty() &&
      Context.empty()) {
    for (uint64_t Count = *Wanted.Last;;
         Count = SaturatingMultiplyAdd<uint64_t>(Count, 8, 1)) {
      uint64_t From =
          focusOnLastEvents(*Input, Count, Wanted.Thread, Needed.emplace());
      if (!From)
        break;
      if (countLastEvents(From))
        return;
    }
    Needed.reset();
  }
  countLastEvents(0);
}

Error Selection::findCallsThatMeetConditions() {
  ConditionTester Tester(*Input, Wanted, MeetsConditions);
  Focus Own;
  focusOnFunctions(Wanted.Named, Detail::Own, Own);
  bool NeedsAll = Tester.state().FollowsMemory || Wanted.Functions.empty() ||
                  Input->Files.size() > 1;
  Reader Events(*Input, NeedsAll ? nullptr : &Own);
  while (const Event *Next = Events.next(/*WithRenewals=*/true))
    Tester.observe(*Next);
  Tester.finish();
  Undecided = Tester.Undecided;
  return Tester.checkNames();
}

bool Selection::isChosen(const Call &Open) const {
  if (Wanted.excludes(Open))
    return false;
  if (!Wanted.choosesCalls())
    return !Open.creator();
  return Wanted.hasConditions() ? MeetsConditions.contains(Open)
                                : Wanted.isCandidate(Open);
}

const Call *Selection::Cursor::creatorOf(const Call &Started) {
  const Call *Creator = Started.creator();
  bool IsKept = Creator && (Roles[*Creator].Level || Roles[*Creator].IsCaller ||
                            !Chosen.Context.empty());
  return IsKept ? Creator : nullptr;
}

Selection::Cursor::Verdict Selection::Cursor::judge(const Event &Next) {
  if (!Next.Where)
    return Chosen.Wanted.admitsOutsideCalls(Next) ? Verdict::Matches
                                                  : Verdict::Dropped;
  Role &Own = Roles[*Next.In];
  if (Next.startsCall()) {
    const Call *Creator = Next.In->creator();
    std::optional<uint32_t> Above =
        Creator ? Roles[*Creator].Level : std::nullopt;
    Own = {std::nullopt, Chosen.IsAboveChosen.contains(*Next.In)};
    if (Chosen.isChosen(*Next.In))
      Own.Level = 0;
    else if (Above && Above != Chosen.Wanted.Depth &&
             !Chosen.Wanted.excludes(*Next.In))
      Own.Level = *Above + 1;
  }
  if (Own.Level ||
      (Own.IsCaller && (Next.Kind == EventKind::Enter || Next.isArgument())))
    return Verdict::Matches;
  return Own.IsCaller && !Next.isStore() ? Verdict::ForState : Verdict::Dropped;
}

bool Selection::Cursor::isInContext() {
  while (!Context.empty() && Context.front().second < Seen)
    Context = Context.drop_front();
  return !Context.empty() && Context.front().first <= Seen;
}

const Event *Selection::Cursor::nextOfAnyCall() {
  const Event *Next = Events.next(/*WithRenewals=*/HasThreads);
  if (!HasThreads)
    return Next;
  for (; Next && Next->renewsMemory();
       Next = Events.next(/*WithRenewals=*/true))
    if (Next->Kind == EventKind::Locate)
      Writers.watch(*Next);
  if (!Next)
    return nullptr;
  if (Next->Kind == EventKind::Change && Writers.hasAnyFor(*Next))
    if (const Suspect *Cause = Writers.blame(*Next, decodeStore(*Next)))
      Next = &(Credited = Cause->credit(*Next));
  Writers.observe(*Next);
  return Next;
}

const Event *Selection::Cursor::next() {
  while (const Event *Next = nextOfAnyCall()) {
    // The last call that is shown still needs all of its arguments.
    bool IsPastFirst =
        Passed - std::min(Passed, Chosen.EventsToSkip) >= Chosen.MostEvents;
    if (IsPastFirst && !Next->isArgument())
      break;
    bool Counts = Chosen.Wanted.admits(*Next);
    Seen += Counts;
    Verdict Given = judge(*Next);
    if (!Chosen.Context.empty() && Given != Verdict::Matches)
      Given = isInContext() ? Verdict::Matches : Verdict::ForState;
    if (Given == Verdict::Dropped)
      continue;
    IsMatch = Given == Verdict::Matches;
    IsShown =
        Counts && IsMatch && !IsPastFirst && ++Passed > Chosen.EventsToSkip;
    bool EndsUnshown = Next->Where &&
                       Next->In->Serial < Chosen.EndedAt.size() &&
                       Chosen.EndedAt[Next->In->Serial] <= Chosen.EventsToSkip;
    if (!EndsUnshown)
      return Next;
  }
  return nullptr;
}

const Event *Selection::Cursor::nextShown() {
  const Event *Next = next();
  while (Next && !IsShown)
    Next = next();
  return Next;
}

} // namespace lstrace

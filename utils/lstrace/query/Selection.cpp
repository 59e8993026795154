#include "query/Selection.h"

#include "query/ConditionTester.h"
#include "query/Seeking.h"

using namespace llvm;

namespace lstrace {

static bool isSet(const std::vector<bool> &Bits, const Call &Open) {
  return Open.Serial < Bits.size() && Bits[Open.Serial];
}

Expected<Selection> Selection::create(const Traces &Input, Filters Given) {
  Selection Chosen(Input, std::move(Given));
  const Filters &Wanted = Chosen.Wanted;
  if (Error Failure =
          findFunctions(Input, Wanted.Functions).moveInto(Chosen.Functions))
    return Failure;
  if (!Wanted.Excluded.empty())
    if (Error Failure =
            findFunctions(Input, Wanted.Excluded).moveInto(Chosen.Excluded))
      return Failure;
  if (Wanted.Call && Input.Files.size() == 1)
    if (Error Failure = lastEventOf(Input, *Wanted.Call).takeError())
      return Failure;
  if (Wanted.Where || Wanted.Ever)
    if (Error Failure = Chosen.findCallsThatMeetConditions())
      return Failure;
  if (Wanted.WithCallers)
    Chosen.findCallers();
  if (Wanted.Before || Wanted.After)
    Chosen.findContext();
  if (Wanted.Last)
    Chosen.seekLastEvents();
  return Chosen;
}

void Selection::findCallers() {
  Reader Events(*Input);
  while (const Event *Next = Events.next()) {
    if (!Next->startsCall() || !isChosen(*Next->In))
      continue;
    IsAboveChosen.resize(Next->In->Serial);
    for (const Call *Above = Next->In->creator();
         Above && Above->Serial < IsAboveChosen.size() &&
         !IsAboveChosen[Above->Serial];
         Above = Above->creator())
      IsAboveChosen[Above->Serial] = true;
  }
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
  if (!Wanted.choosesCalls() && !Wanted.Depth && Excluded.empty() &&
      Context.empty())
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
  countLastEvents(0);
}

Error Selection::findCallsThatMeetConditions() {
  ConditionTester Tester(*Input, Functions, Wanted.Where, Wanted.Ever,
                         MeetsConditions);
  Reader Events(*Input);
  while (const Event *Next = Events.next())
    Tester.observe(*Next, Next->Where && isCandidate(*Next->In));
  return Tester.checkNames();
}

bool Selection::isCandidate(const Call &Open) const {
  return (Wanted.Functions.empty() || Functions.contains(Open.Callee)) &&
         Wanted.admits(Open);
}

bool Selection::isChosen(const Call &Open) const {
  if (Excluded.contains(Open.Callee))
    return false;
  if (!Wanted.choosesCalls())
    return !Open.creator();
  if (Wanted.Where || Wanted.Ever)
    return isSet(MeetsConditions, Open);
  return isCandidate(Open);
}

const Call *Selection::Cursor::creatorOf(const Call &Started) {
  const Call *Creator = Started.creator();
  bool IsKept = Creator && (Roles[*Creator].Level || Roles[*Creator].IsCaller ||
                            !Chosen.Context.empty());
  return IsKept ? Creator : nullptr;
}

Selection::Cursor::Verdict Selection::Cursor::judge(const Event &Next) {
  if (!Next.Where)
    return Next.Kind == EventKind::Gap || !Chosen.Wanted.choosesCalls()
               ? Verdict::Matches
               : Verdict::Dropped;
  Role &Own = Roles[*Next.In];
  if (Next.startsCall()) {
    const Call *Creator = Next.In->creator();
    std::optional<uint32_t> Above =
        Creator ? Roles[*Creator].Level : std::nullopt;
    Own = {std::nullopt, isSet(Chosen.IsAboveChosen, *Next.In)};
    if (Chosen.isChosen(*Next.In))
      Own.Level = 0;
    else if (Above && Above != Chosen.Wanted.Depth &&
             !Chosen.Excluded.contains(Next.In->Callee))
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

const Event *Selection::Cursor::next() {
  while (const Event *Next = Events.next()) {
    // A loss that belongs to no thread may be this one's.
    bool Counts =
        (!Next->isHidden() ||
         (Chosen.Wanted.WithBranches && Next->Kind == EventKind::Branch)) &&
        (Chosen.Wanted.Thread.value_or(Next->On->Id) == Next->On->Id ||
         Next->On->IsWholeProcess);
    Seen += Counts;
    Verdict Given = judge(*Next);
    if (!Chosen.Context.empty() && Given != Verdict::Matches)
      Given = isInContext() ? Verdict::Matches : Verdict::ForState;
    if (Given == Verdict::Dropped)
      continue;
    IsShown =
        Counts && Given == Verdict::Matches && ++Passed > Chosen.EventsToSkip;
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

#include "query/Selection.h"

#include "query/ConditionTester.h"

using namespace llvm;

namespace lstrace {

Expected<Selection> Selection::create(const Traces &Input, Filters Wanted) {
  Expected<FunctionSet> Functions = findFunctions(Input, Wanted.Functions);
  if (!Functions)
    return Functions.takeError();
  Selection Chosen(Input, std::move(Wanted), std::move(*Functions));
  if (Chosen.Wanted.Where || Chosen.Wanted.Ever)
    if (Error Failure = Chosen.findCallsThatMeetConditions())
      return Failure;
  if (std::optional<uint64_t> Last = Chosen.Wanted.Last) {
    uint64_t Count = 0;
    for (Cursor All(Chosen); All.nextShown();)
      ++Count;
    Chosen.EventsToSkip = Count - std::min(Count, *Last);
  }
  return Chosen;
}

Error Selection::findCallsThatMeetConditions() {
  ConditionTester Tester(*Input, Functions, Wanted.Where, Wanted.Ever,
                         MeetsConditions);
  Reader Events(*Input);
  while (const Event *Next = Events.next())
    Tester.observe(*Next, Next->Where && isCandidate(*Next->In));
  return Tester.checkNames();
}

bool Selection::choosesCalls() const {
  return !Wanted.Functions.empty() || Wanted.Where || Wanted.Ever ||
         Wanted.Instance;
}

bool Selection::isCandidate(const Call &Open) const {
  return (Wanted.Functions.empty() || Functions.contains(Open.Callee)) &&
         (!Wanted.Instance ||
          (Open.HasInstance && Open.Instance == Wanted.Instance));
}

bool Selection::isChosen(const Call &Open) const {
  if (!choosesCalls())
    return !Open.creator();
  if (Wanted.Where || Wanted.Ever)
    return Open.Serial < MeetsConditions.size() && MeetsConditions[Open.Serial];
  return isCandidate(Open);
}

const Call *Selection::Cursor::creatorOf(const Call &Started) {
  const Call *Creator = Started.creator();
  return Creator && Levels[*Creator] ? Creator : nullptr;
}

bool Selection::Cursor::admits(const Event &Next) {
  if (!Next.Where)
    return Next.Kind == EventKind::Gap || !Chosen.choosesCalls();
  std::optional<uint32_t> &Level = Levels[*Next.In];
  if (Next.startsCall()) {
    const Call *Creator = creatorOf(*Next.In);
    if (Chosen.isChosen(*Next.In))
      Level = 0;
    else if (Creator && Levels[*Creator] != Chosen.Wanted.Depth)
      Level = *Levels[*Creator] + 1;
    else
      Level.reset();
  }
  return Level.has_value();
}

const Event *Selection::Cursor::next() {
  const Event *Next = Events.next();
  while (Next && !admits(*Next))
    Next = Events.next();
  if (!Next)
    return nullptr;
  // A loss that belongs to no thread may be this one's.
  bool IsOnThread =
      Chosen.Wanted.Thread.value_or(Next->On->Id) == Next->On->Id ||
      Next->On->IsWholeProcess;
  IsShown = IsOnThread && Next->Kind != EventKind::Forget &&
            ++Passed > Chosen.EventsToSkip;
  return Next;
}

const Event *Selection::Cursor::nextShown() {
  const Event *Next = next();
  while (Next && !IsShown)
    Next = next();
  return Next;
}

} // namespace lstrace

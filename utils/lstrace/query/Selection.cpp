#include "query/Selection.h"

#include "query/Locals.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace lstrace {
namespace {

/// Follows the values that the conditions read, and notes the calls that meet
/// them.
class ConditionTester {
public:
  ConditionTester(const Traces &Input, const Filters &Wanted,
                  VariableSet Variables, std::vector<bool> &Meets)
      : Wanted(Wanted), Variables(std::move(Variables)), Meets(Meets) {
    for (const std::optional<Condition> &Each : {Wanted.Where, Wanted.Ever})
      if (Each)
        append_range(Paths, Each->paths());
    for (PathRef Steps : Paths)
      if (auto Named = findEnumerator(Input, Steps.front().Name))
        Enumerators[Steps.front().Name] = *Named;
  }

  void observe(const Event &Next) {
    Candidate &Tested = Candidates[*Next.In];
    if (Next.startsCall())
      Tested = {};
    if (Next.isStore() ? !assign(Next, Tested) : !takeResult(Next, Tested))
      return;
    auto ValueOf = [&](PathRef Steps) { return find(Tested, Steps); };
    Tested.HasMet =
        Tested.HasMet || !Wanted.Ever || Wanted.Ever->holds(ValueOf);
    // A call may never end, so each value is taken for its last.
    if (Meets.size() <= Next.In->Serial)
      Meets.resize(Next.In->Serial + 1);
    Meets[Next.In->Serial] =
        Tested.HasMet && (!Wanted.Where || Wanted.Where->holds(ValueOf));
  }

  Error checkNames() const {
    for (PathRef Steps : Paths) {
      StringRef Name = Steps.front().Name;
      if (Name != Condition::Result && !Enumerators.contains(Name))
        if (Error Failure = checkPath(Steps, Variables))
          return Failure;
    }
    return Error::success();
  }

private:
  struct Candidate {
    Locals Variables;
    std::optional<Value> Result;
    bool HasMet = false;
  };

  bool reads(StringRef Name) const {
    return any_of(Paths,
                  [&](PathRef Steps) { return Steps.front().Name == Name; });
  }

  /// Other members can overlap the one that is read, but other elements cannot.
  static bool mayAffect(PathRef Stored, PathRef Read) {
    auto [Mine, Theirs] = std::ranges::mismatch(Stored, Read);
    return Mine == Stored.end() || Theirs == Read.end() ||
           (Mine != Stored.begin() && !Mine->Name.empty() &&
            Mine[-1].Name != "*");
  }

  bool assign(const Event &Next, Candidate &Tested) {
    const Variable &Subject = variableOf(Next);
    if (Next.Kind == EventKind::Change)
      Variables.insert(&Subject);
    if (!reads(Subject.Name))
      return false;
    Store Stored = decodeStore(Next);
    Path Steps = parsePath(Stored.Path);
    if (none_of(Paths, [&](PathRef Read) { return mayAffect(Steps, Read); }) ||
        (Next.IsRestated && Tested.Variables.find(Steps)))
      return false;
    Tested.Variables.assign(Next, Stored);
    return true;
  }

  bool takeResult(const Event &Next, Candidate &Tested) const {
    if (Next.Kind != EventKind::Return || !reads(Condition::Result))
      return Paths.empty();
    Tested.Result = decodeResult(Next);
    return true;
  }

  std::optional<Value> find(const Candidate &Tested, PathRef Steps) const {
    StringRef Name = Steps.front().Name;
    if (Name == Condition::Result) {
      auto Part = partOf(Tested.Result.value_or(Value()), Steps.drop_front());
      return Part && Part->isKnown() ? Part : std::nullopt;
    }
    std::optional<Value> Held = Tested.Variables.find(Steps);
    auto Named = Enumerators.find(Name);
    return Held || Named == Enumerators.end() ? Held : Named->second;
  }

  const Filters &Wanted;
  std::vector<Path> Paths;
  VariableSet Variables;
  StringMap<Value> Enumerators;
  PerCall<Candidate> Candidates;
  std::vector<bool> &Meets;
};

} // namespace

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
  ConditionTester Tester(*Input, Wanted, variablesOf(*Input, Functions),
                         MeetsConditions);
  Reader Events(*Input);
  while (const Event *Next = Events.next())
    if (Next->Where && isCandidate(*Next->In))
      Tester.observe(*Next);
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

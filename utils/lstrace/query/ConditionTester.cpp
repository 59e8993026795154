#include "query/ConditionTester.h"

using namespace llvm;

namespace lstrace {

static std::vector<Path> pathsOf(const std::optional<Condition> &Where,
                                 const std::optional<Condition> &Ever) {
  std::vector<Path> Paths;
  for (const std::optional<Condition> *Each : {&Where, &Ever})
    if (*Each)
      append_range(Paths, (*Each)->paths());
  return Paths;
}

ConditionTester::ConditionTester(const Traces &Input,
                                 const FunctionSet &Functions,
                                 const std::optional<Condition> &Where,
                                 const std::optional<Condition> &Ever,
                                 std::vector<bool> &Meets)
    : Where(Where), Ever(Ever), Paths(pathsOf(Where, Ever)),
      Names(Input, Functions), Members(Paths),
      ReadsAny(reads(Condition::Any) && !Names.has(Condition::Any)),
      Meets(Meets) {
  for (PathRef Steps : Paths)
    if (auto Named = findEnumerator(Input, Steps.front().Name))
      Enumerators[Steps.front().Name] = *Named;
}

void ConditionTester::observe(const Event &Next, bool IsCandidate) {
  Members.observe(Next);
  if (Next.Kind == EventKind::Gap)
    for (const Call *Open = Next.In; Open; Open = Open->Parent.get())
      outdate(*Open);
  if (!Next.Where)
    return;
  Candidate &Tested = Candidates[*Next.In];
  if (Next.startsCall() && (IsCandidate || Tested.IsTested))
    Tested = {.Variables = {},
              .Result = {},
              .Class = Next.In->This ? Next.Where->Layout : nullptr,
              .IsTested = IsCandidate};
  else if (Next.Kind == EventKind::Enter)
    outdate(*Next.In);
  if (!IsCandidate)
    return;
  Tested.Process = Next.On->Process;
  bool HasChanged = Paths.empty() || (Tested.Class && reads("this"));
  if (Next.isStore()) {
    HasChanged |= assign(Next, Tested);
  } else if (Next.Kind == EventKind::Return &&
             (ReadsAny || reads(Condition::Result))) {
    Tested.Result = decodeResult(Next);
    HasChanged = true;
  }
  if (HasChanged)
    test(*Next.In);
}

void ConditionTester::outdate(const Call &Open) {
  if (!Candidates[Open].IsTested)
    return;
  Candidates[Open].Variables.markStale();
  test(Open);
}

void ConditionTester::test(const Call &Open) {
  Candidate &Tested = Candidates[Open];
  auto ValueOf = [&](PathRef Steps) { return find(Open, Steps); };
  Tested.HasMet = Tested.HasMet || !Ever || Ever->holds(ValueOf);
  // A call may never end, so each value is taken for its last.
  if (Meets.size() <= Open.Serial)
    Meets.resize(Open.Serial + 1);
  Meets[Open.Serial] = Tested.HasMet && (!Where || Where->holds(ValueOf));
}

Error ConditionTester::checkNames() const {
  for (PathRef Steps : Paths) {
    StringRef Name = Steps.front().Name;
    if (Name != Condition::Result && Name != Condition::Any &&
        !Enumerators.contains(Name))
      if (Error Failure = Names.check(Steps))
        return Failure;
  }
  return Error::success();
}

bool ConditionTester::reads(StringRef Name) const {
  return any_of(Paths,
                [&](PathRef Steps) { return Steps.front().Name == Name; });
}

/// Other members can overlap the one that is read, but other elements cannot.
static bool mayAffect(PathRef Stored, PathRef Read) {
  auto [Mine, Theirs] = std::ranges::mismatch(Stored, Read);
  if (Mine == Stored.end() || Theirs == Read.end())
    return true;
  return Mine != Stored.begin() && !Mine->isIndex() &&
         Mine[-1].Kind != StepKind::Dereference;
}

bool ConditionTester::assign(const Event &Next, Candidate &Tested) {
  const Variable &Subject = variableOf(Next);
  if (Next.Kind == EventKind::Change)
    Names.add(Subject);
  if (!ReadsAny && !reads(Subject.Name))
    return false;
  Store Stored = decodeStore(Next);
  if (!ReadsAny && none_of(Paths, [&](PathRef Read) {
        return mayAffect(Stored.Steps, Read);
      }))
    return false;
  Tested.Line = Next.Where->Line;
  // A restated argument is a value that the call had, if not its last.
  if (Next.IsRestated && Ever && !Tested.HasMet) {
    Event Entry = Next;
    Entry.IsRestated = false;
    Tested.Variables.assign(Entry, Stored);
    test(*Next.In);
  }
  Tested.Variables.assign(Next, Stored);
  return true;
}

std::optional<Value> ConditionTester::find(const Call &Open, PathRef Steps) {
  const Candidate &Tested = Candidates[Open];
  StringRef Name = Steps.front().Name;
  if (ReadsAny && Name == Condition::Any) {
    Value All(Value::Form::Array);
    All.Parts.push_back({"", 0, Tested.Result.value_or(Value())});
    for (const Locals::Entry &Each : Tested.Variables.entries())
      if (!Each.IsStale)
        All.Parts.push_back({"", 0, Each.Held});
    return All;
  }
  std::optional<Value> Held;
  if (Name == Condition::Result)
    Held = partOf(Tested.Result.value_or(Value()), Steps.drop_front());
  else if (PathRef Inside = stepsInThis(Steps); Tested.Class && !Inside.empty())
    Held = Members.find(Tested.Process, Open.This, *Tested.Class, Inside);
  if (!Held)
    Held = Tested.Variables.find(Steps, Tested.Line);
  if (Held && Held->isKnown())
    return Held;
  auto Named = Enumerators.find(Name);
  return Named == Enumerators.end() ? std::nullopt
                                    : std::optional(Named->second);
}

} // namespace lstrace

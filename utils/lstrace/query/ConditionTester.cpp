// Only the stores that a condition can read are decoded. --where is tested
// once, when a call ends. --ever is tested after each such store of the call,
// and whenever memory that is being followed has changed.
//
// A value that may be out of date is withheld, so that a comparison with it is
// not met. If that has happened, --where is tested again with those values, to
// count the calls that were left out for this reason.
#include "query/ConditionTester.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace lstrace {

ConditionValues::ConditionValues(const Traces &Input,
                                 const FunctionSet &Functions,
                                 std::vector<Path> Read)
    : ProgramState(Input), Paths(std::move(Read)) {
  FollowsMemory = false;
  KeepsStore = [this](const Event &Stored) { return mayBeRead(Stored); };
  forEachSite(Input, Functions, [&](const Site &Where) {
    FollowsMemory |= Where.Subject && Where.Subject->IsIndirect &&
                     (reads(Where.Subject->Name) || reads(Condition::Any));
  });
  for (PathRef Steps : Paths) {
    if (std::optional<Value> Named = findEnumerator(Input, Steps.front().Name))
      Enumerators[Steps.front().Name] = *Named;
    for (auto [Step, Next] : zip(Steps, Steps.drop_front()))
      if (Step.Kind == StepKind::Dereference && Next.Kind == StepKind::Member) {
        keepMembers(Next.Name);
        FollowsMemory = true;
      }
  }
}

bool ConditionValues::reads(StringRef Name) const {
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

bool ConditionValues::mayBeRead(const Event &Stored) const {
  if (reads(Condition::Any))
    return true;
  if (!reads(variableOf(Stored).Name))
    return false;
  return Stored.Kind != EventKind::Store ||
         any_of(Paths, [Steps = pathOf(Stored)](PathRef Read) {
           return mayAffect(Steps, Read);
         });
}

std::optional<Value> ConditionValues::find(const Call &Open, PathRef Steps,
                                           uint32_t Line) {
  if (std::optional<NamedValue> Found =
          viewFor(Open).find(Open, ownFrame(Open), Steps, Line)) {
    HasWithheld |= Found->Known.isStale();
    const Value &Taken =
        TakesStale ? Found->Known.Held : Found->Known.certain();
    if (Taken.isKnown())
      return Taken;
  }
  auto Named = Enumerators.find(Steps.front().Name);
  return Named == Enumerators.end() ? std::nullopt
                                    : std::optional(Named->second);
}

static std::vector<Path> pathsOf(const Filters &Wanted) {
  std::vector<Path> Paths;
  for (const std::optional<Condition> *Each : {&Wanted.Where, &Wanted.Ever})
    if (*Each)
      append_range(Paths, (*Each)->paths());
  return Paths;
}

ConditionTester::ConditionTester(const Traces &Input, const CallFilter &Wanted,
                                 CallSet &Meets)
    : Wanted(Wanted), Names(Input, Wanted.Named),
      Values(Input, Wanted.Named, pathsOf(Wanted)),
      ReadsAny(Values.reads(Condition::Any) && !Names.has(Condition::Any)),
      Meets(Meets) {}

void ConditionTester::observe(const Event &Next) {
  if (Next.startsCall())
    Calls[*Next.In] = {Wanted.isCandidate(*Next.In) ? Next.In : nullptr};
  TestedCall *Tested =
      Next.In && Calls[*Next.In].Open ? &Calls[*Next.In] : nullptr;
  bool IsRead = Tested && Next.isStore() && Values.KeepsStore(Next);
  if (Tested && Next.Kind == EventKind::Change)
    Names.add(variableOf(Next));
  if (IsRead)
    Tested->Line = Next.Where->Line;
  // A restated argument is a value that the call had, if not its last.
  if (IsRead && Next.IsRestated && Wanted.Ever) {
    Event Entry = Next;
    Entry.IsRestated = false;
    Values.ownFrame(*Next.In).Variables.assign(Entry, decodeStore(Next));
    testEver(*Tested);
  }
  bool HasChangedMemory = Values.observe(Next, Tested);
  if (Tested && Next.Kind == EventKind::Return &&
      (ReadsAny || Values.reads(Condition::Result)))
    Tested->Result = decodeResult(Next);

  bool Arrives =
      Next.Kind == EventKind::Enter || Next.Kind == EventKind::Resume;
  if (Tested && (IsRead || Arrives || Next.endsCall()))
    testEver(*Tested);
  if (Tested && Wanted.Ever && Arrives)
    Running.insert(Tested);
  else if (Tested && (Next.Kind == EventKind::Suspend || Next.endsCall()))
    Running.erase(Tested);
  // The store may be to what a caller reads, or a call on another thread.
  if (HasChangedMemory)
    Running.remove_if([&](TestedCall *Each) {
      testEver(*Each);
      return Each->HasMetEver;
    });
  if (Tested && Next.endsCall())
    decide(*Tested);
}

void ConditionTester::finish() {
  for (TestedCall &Each : Calls)
    if (Each.Open)
      decide(Each);
}

void ConditionTester::testEver(TestedCall &Tested) {
  if (!Wanted.Ever || Tested.HasMetEver || !holds(*Wanted.Ever, Tested))
    return;
  Tested.HasMetEver = true;
  if (!Wanted.Where)
    Meets.insert(*Tested.Open);
}

void ConditionTester::decide(TestedCall &Tested) {
  if (Wanted.Where && (!Wanted.Ever || Tested.HasMetEver)) {
    Values.HasWithheld = false;
    if (holds(*Wanted.Where, Tested)) {
      Meets.insert(*Tested.Open);
    } else if (Values.HasWithheld) {
      SaveAndRestore Trusting(Values.TakesStale, true);
      Undecided += holds(*Wanted.Where, Tested);
    }
  }
  Tested.Open = nullptr;
}

bool ConditionTester::holds(const Condition &Test, const TestedCall &Tested) {
  const Call &Open = *Tested.Open;
  return Test.holds([&](PathRef Steps) -> std::optional<Value> {
    StringRef Name = Steps.front().Name;
    Value Result = Tested.Result.value_or(Value());
    if (Name == Condition::Result) {
      std::optional<Value> Part = partOf(Result, Steps.drop_front());
      return Part && Part->isKnown() ? Part : std::nullopt;
    }
    if (!ReadsAny || Name != Condition::Any)
      return Values.find(Open, Steps, Tested.Line);
    Value All(Value::Form::Array);
    All.Parts.push_back({"", 0, Result});
    const Frame &Own = Values.ownFrame(Open);
    for (const Locals::Entry &Each : Own.Variables.entries())
      All.Parts.push_back(
          {"", 0, Values.viewFor(Open).of(Open, Own, Each).Known.certain()});
    return All;
  });
}

Error ConditionTester::checkNames() const {
  for (PathRef Steps : Values.Paths) {
    StringRef Name = Steps.front().Name;
    if (Name != Condition::Result && Name != Condition::Any &&
        !Values.isEnumerator(Name))
      if (Error Failure = Names.check(Steps))
        return Failure;
  }
  return Error::success();
}

} // namespace lstrace

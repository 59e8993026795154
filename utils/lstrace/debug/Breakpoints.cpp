#include "debug/Breakpoints.h"

#include "debug/ObjectValues.h"
#include "query/Locals.h"
#include "query/MemberValues.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace lstrace {

/// In hits, to either side of where a search starts.
static constexpr size_t Reach = 2048;

Error Breakpoint::setCondition(const Traces &Input, StringRef Text) {
  if (Text.trim().empty())
    return Error::success();
  TestText = std::make_unique<std::string>(Text);
  if (Error Failure = Condition::parse(*TestText).moveInto(Test))
    return Failure;
  FunctionSet Scope = Watched ? cantFail(findFunctions(Input, {})) : Functions;
  KnownNames Names(Input, Scope);
  // A variable that only changes from elsewhere is tied to no function.
  for (const Function *Each : Scope)
    for (const Variable &Local : Each->Home->Variables)
      if (Local.Line <= Line && Line <= Local.LastLine)
        Names.add(Local);
  for (PathRef Steps : Test->paths())
    if (!findEnumerator(Input, Steps.front().Name))
      if (Error Failure = Names.check(Steps))
        return Failure;
  return Error::success();
}

namespace {

/// Keeps, for each open call, the values that some conditions read.
class ConditionValues {
public:
  ConditionValues(const Traces &Input, ArrayRef<Path> Paths) : Members(Paths) {
    for (PathRef Steps : Paths) {
      StringRef Name = Steps.front().Name;
      Names.insert(Name);
      if (std::optional<Value> Named = findEnumerator(Input, Name))
        Enumerators[Name] = *Named;
    }
  }

  /// Any call may store a member.
  bool needsEveryEvent() const { return Names.contains("this"); }

  void observe(const Event &Next) {
    Members.observe(Next);
    if (Next.Kind == EventKind::Gap) {
      for (const Call *Open = Next.In; Open; Open = Open->Parent.get())
        Variables[*Open].markStale();
    } else if (Next.startsCall()) {
      Variables[*Next.In].clear();
      Process = Next.On->Process;
    } else if (Next.Kind == EventKind::Enter) {
      Variables[*Next.In].markStale();
    } else if (Next.isStore() && Names.contains(variableOf(Next).Name)) {
      Variables[*Next.In].assign(Next, decodeStore(Next));
    }
  }

  bool meets(const Condition &Test, const Call &In, uint32_t Line,
             Anchors &Known) {
    return Test.holds([&](PathRef Steps) {
      std::optional<Value> Held;
      if (PathRef Inside = stepsInThis(Steps); In.This && !Inside.empty())
        if (const Type *Class = Known.classOf(*In.Callee))
          Held = Members.find(Process, In.This, *Class, Inside);
      if (!Held)
        Held = Variables[In].find(Steps, Line);
      auto Named = Enumerators.find(Steps.front().Name);
      return Held || Named == Enumerators.end() ? Held : Named->second;
    });
  }

private:
  StringSet<> Names;
  StringMap<Value> Enumerators;
  MemberValues Members;
  PerCall<Locals> Variables;
  uint32_t Process = 0;
};

} // namespace

class Breakpoints::Scanner {
public:
  Scanner(Breakpoints &Owner, Moment Middle) : Owner(Owner), Middle(Middle) {
    std::vector<Path> Read;
    for (const std::vector<Breakpoint> &Group : make_second_range(Owner.Groups))
      for (const Breakpoint &Each : Group) {
        if (Each.Test)
          append_range(Read, Each.Test->paths());
        if (Each.Watched)
          OnData.emplace_back(&Each, *Each.Watched);
        else
          (Each.Exception ? OnExceptions : OnCode).push_back(&Each);
        HasConditions |= Each.Test.has_value();
      }
    Values.emplace(Owner.Input, Read);
    if (!OnData.empty() || Values->needsEveryEvent())
      Wanted = everything(Owner.Input);
    for (const Breakpoint *Each :
         concat<const Breakpoint *>(OnCode, OnExceptions))
      for (const Function *Callee : Each->Functions)
        Wanted.Functions[Callee] = Detail::Own;
  }

  void scan() {
    auto Visit = [&](const Stop &Found, const Call *In) {
      if (Found.isAtLine())
        testLine(Found, In);
    };
    Reader Events(Owner.Input, &Wanted);
    while (const Event *Next = Events.next()) {
      // Most events cannot be a hit, and looking for their lines is slow.
      if (Next->Kind == EventKind::Gap || Finder.isWaiting(*Next->On) ||
          (!OnCode.empty() && Next->In &&
           Wanted.Functions.contains(Next->In->Callee)))
        Finder.observe(*Next, Visit);
      if (HasConditions)
        Values->observe(*Next);
      testEvent(*Next);
      if (Later >= Reach) {
        Owner.Known->To = Owner.Hits.back().At;
        return;
      }
    }
    Finder.finish(Visit);
  }

private:
  bool meets(const Breakpoint &Set, const Call &In, uint32_t Line) {
    return !Set.Test || Values->meets(*Set.Test, In, Line, Known);
  }

  void add(Stop Hit, int Id) {
    Hit.Breakpoint = Id;
    Owner.Hits.push_back(Hit);
    Later += Middle < Hit.At;
    if (!Later && Owner.Hits.size() > Reach) {
      Owner.Hits.pop_front();
      Owner.Known->From = Owner.Hits.front().At;
    }
  }

  void testLine(Stop Found, const Call *In) {
    if (Found.Is == Stop::Kind::Gap)
      return add(Found, 0);
    for (const Breakpoint *Each : OnCode) {
      bool IsThere =
          Each->Sites.empty()
              ? Found.IsFirst && Each->Functions.contains(In->Callee)
              : Each->Sites.contains(Found.Where) && Found.Line == Each->Line;
      if (!IsThere || !meets(*Each, *In, Found.Line))
        continue;
      Found.IsFirst = Each->Sites.empty();
      return add(Found, Each->Id);
    }
  }

  void testEvent(const Event &Next) {
    if (!OnData.empty())
      Known.observe(Next);
    for (auto &[Set, Writes] : OnData)
      if (Writes.isWrite(Next, Known) && meets(*Set, *Next.In, Next.line()))
        add(Stop::after(Stop::Kind::Store, Next), Set->Id);
    for (const Breakpoint *Each : OnExceptions)
      if (Next.Kind == Each->Exception)
        add(Stop::after(Stop::Kind::Exception, Next), Each->Id);
  }

  Breakpoints &Owner;
  const Moment Middle;
  Focus Wanted = stepwise();
  std::vector<const Breakpoint *> OnCode, OnExceptions;
  std::vector<std::pair<const Breakpoint *, WriteFinder>> OnData;
  bool HasConditions = false;
  std::optional<ConditionValues> Values;
  StopFinder Finder;
  Anchors Known;
  size_t Later = 0;
};

void Breakpoints::replace(const std::string &Group,
                          std::vector<Breakpoint> New) {
  Groups[Group] = std::move(New);
  Known.reset();
}

std::optional<Stop> Breakpoints::next(Moment From, Direction Way) {
  std::optional<Stop> Best;
  auto Search = [&] {
    for (const Stop &Each : Hits)
      if (isNearer(Way, From, Each, Best))
        Best = Each;
  };
  if (Known && Known->holds(From)) {
    Search();
    if (Best || Known->reachesEnd(Way))
      return Best;
  }
  Hits.clear();
  Known.emplace();
  Scanner(*this, From).scan();
  Search();
  return Best;
}

} // namespace lstrace

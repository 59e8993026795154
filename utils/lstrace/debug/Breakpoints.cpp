// One reading finds the hits of all breakpoints, and keeps those that are
// nearest to the current moment on each side. Later requests to continue are
// answered from that list, until they pass its end or a breakpoint changes.
#include "debug/Breakpoints.h"

#include "query/ConditionTester.h"
#include "query/Seeking.h"
#include "query/Writes.h"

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

class Breakpoints::Scanner {
public:
  Scanner(Breakpoints &Owner, Moment Middle) : Owner(Owner), Middle(Middle) {
    std::vector<Path> Read;
    FunctionSet Functions;
    for (const std::vector<Breakpoint> &Group : make_second_range(Owner.Groups))
      for (const Breakpoint &Each : Group) {
        if (Each.Test)
          append_range(Read, Each.Test->paths());
        if (Each.Watched)
          OnData.emplace_back(&Each, WriteFinder(Owner.Input, *Each.Watched));
        else
          (Each.Exception ? OnExceptions : OnCode).push_back(&Each);
        Functions.insert(Each.Functions.begin(), Each.Functions.end());
      }
    focusOnFunctions(Functions, Detail::Own, Wanted);
    // A data breakpoint's condition is tested in whichever call makes the
    // store.
    if (!Read.empty())
      Values.emplace(Owner.Input,
                     OnData.empty() ? Functions
                                    : cantFail(findFunctions(Owner.Input, {})),
                     Read);
    if (!OnData.empty() || (Values && Values->FollowsMemory))
      focusOnTime(Owner.Input, Wanted);
  }

  void scan() {
    auto Visit = [&](const Stop &Found, const Call *In) {
      if (Found.isAtLine())
        testLine(Found, In);
    };
    Reader Events(Owner.Input, &Wanted);
    while (const Event *Next = Events.next(/*WithRenewals=*/true)) {
      // Most events cannot be a hit, and looking for their lines is slow.
      bool HasBreakpoint =
          Next->In && Wanted.Functions.contains(Next->In->Callee);
      if (!Next->renewsMemory() &&
          (Next->Kind == EventKind::Gap || Finder.isWaiting(*Next->On) ||
           (!OnCode.empty() && HasBreakpoint)))
        Finder.observe(*Next, Visit);
      if (Values)
        Values->observe(*Next, HasBreakpoint || !OnData.empty());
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
    return !Set.Test || Set.Test->holds([&](PathRef Steps) {
      return Values->find(In, Steps, Line);
    });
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
    WriteOutline Made = OnData.empty() ? WriteOutline() : Locator.observe(Next);
    for (auto &[Set, Writes] : OnData)
      if (Writes.judge(Next, Made) == WriteFinder::Verdict::Writes &&
          !Next.IsRestated && meets(*Set, *Next.In, Next.line()))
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
  std::optional<ConditionValues> Values;
  StopFinder Finder;
  WriteLocator Locator;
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

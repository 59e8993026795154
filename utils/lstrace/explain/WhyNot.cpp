#include "explain/WhyNot.h"

#include "query/Questions.h"

using namespace llvm;

namespace lstrace {
namespace {

/// What has run, in the part of the trace that is asked about.
class Activity {
public:
  Activity(const Execution &Run, ActId Call) : Run(Run) {
    DenseSet<uint64_t> Inside = {Call};
    ActId Last = Call == NoAct ? NoAct : Run[Call].Value;
    std::vector<ActId> Latest(Run.spots().size(), NoAct);
    FirstOfSpot = Latest;
    // A call that is open at the end may have a callee with later acts.
    if (Last != NoAct && !has(Run.spotOf(Last).Kind, format::EndsCall))
      Last = NoAct;
    for (ActId Id = Call == NoAct ? 0 : Call; Id < Run.size() && Id <= Last;
         ++Id) {
      Act Own = Run[Id];
      const Spot &There = Run.spots()[Own.Spot];
      if (Call != NoAct && Id != Call) {
        if (!Inside.contains(Own.Call))
          continue;
        if (There.Kind == EventKind::Enter)
          Inside.insert(Id);
      }
      if (std::exchange(Latest[Own.Spot], Id) == NoAct)
        FirstOfSpot[Own.Spot] = Id;
      if (There.Kind == EventKind::Branch)
        LastOfWay[{There.Where, Own.Value}] = Id;
    }
    for (auto [There, Id] : zip(Run.spots(), Latest))
      if (Id != NoAct && There.Kind == EventKind::Enter)
        LastEntry[There.Where->Owner] = Id;
      else if (Id != NoAct && There.Kind == EventKind::Branch)
        LastOfTest[There.Where] = Id;
  }

  ActId firstAt(const DenseSet<const Function *> &Owners, uint32_t Line) const {
    ActId First = NoAct;
    for (auto [There, Id] : zip(Run.spots(), FirstOfSpot))
      if (There.Line == Line && Owners.contains(There.Where->Owner))
        First = std::min(First, Id);
    return First;
  }

  /// The last act that led into the region, or NoAct.
  ActId lastInto(const Region &Own) const {
    int64_t Last = -1;
    if (auto Entry = LastEntry.find(Own.Owner);
        Own.RunsOnEntry && Entry != LastEntry.end())
      Last = Entry->second;
    for (const Guard &Each : Own.Guards)
      if (auto Taken = LastOfWay.find({Each.Test, Each.Way});
          Taken != LastOfWay.end())
        Last = std::max<int64_t>(Last, Taken->second);
    return ActId(Last);
  }

  DenseMap<const Site *, ActId> LastOfTest;

private:
  const Execution &Run;
  std::vector<ActId> FirstOfSpot;
  DenseMap<const Function *, ActId> LastEntry;
  DenseMap<std::pair<const Site *, uint32_t>, ActId> LastOfWay;
};

} // namespace

/// The last act of the call that `Into` is in, or is the entry of.
static ActId endOfCall(const Execution &Run, ActId Into) {
  ActId Entry =
      Run.spotOf(Into).Kind == EventKind::Enter ? Into : Run[Into].Call;
  return Run[Entry].Value == NoAct ? Entry : Run[Entry].Value;
}

static std::vector<ActId> findTests(Dependences &Run, const Activity &Done,
                                    std::vector<const Region *> Work) {
  std::vector<ActId> Tests;
  for (DenseSet<const Region *> Seen = {nullptr}; !Work.empty();) {
    const Region *Next = Work.back();
    Work.pop_back();
    if (!Seen.insert(Next).second)
      continue;
    // The way was open, so an exception or the end of the process came between.
    if (ActId Into = Done.lastInto(*Next); Into != NoAct) {
      if (ActId End = endOfCall(Run.run(), Into);
          Run.run().spotOf(End).Kind != EventKind::Return)
        Tests.push_back(End);
      continue;
    }
    for (const Guard &Each : Next->Guards)
      if (auto Ran = Done.LastOfTest.find(Each.Test);
          Ran != Done.LastOfTest.end())
        Tests.push_back(Ran->second);
      else
        Work.push_back(Each.Test->Within);
    if (Next->RunsOnEntry)
      for (const Site *Caller : Run.regions().callsOf(*Next->Owner))
        Work.push_back(Caller->Within);
  }
  sort(Tests, std::greater<>());
  Tests.erase(unique(Tests), Tests.end());
  return Tests;
}

/// A line such as `break;` has no event that would show that it ran.
static bool hasSureEvent(Dependences &Run, const Region &Own, uint32_t Line) {
  return any_of(Run.regions().sitesIn(Own), [&](const Site *Each) {
    return Each->Line == Line && Each->Kind != EventKind::Change &&
           !(Each->Flags &
             (format::SiteIsFromElsewhere | format::SiteHasLine)) &&
           is_contained({EventKind::Store, EventKind::Line, EventKind::Branch},
                        Each->Kind);
  });
}

Expected<Obstacles> findObstacles(Dependences &Run, StringRef File,
                                  uint32_t Line, ActId Call) {
  const Execution &Acts = Run.run();
  std::vector<const Region *> Holders;
  DenseSet<const Function *> Owners;
  for (const std::shared_ptr<Table> &Each : Acts.file().tables())
    for (const Region &Own : Each->Regions)
      if ((is_contained(Own.Lines, Line) ||
           (Own.RunsOnEntry && Own.Owner->Start.Line == Line)) &&
          isInFile(Own.Owner->Start, File)) {
        Holders.push_back(&Own);
        Owners.insert(Own.Owner);
      }
  if (Holders.empty())
    return createStringError("no traced function has code at " + File + ":" +
                             Twine(Line));

  Activity Done(Acts, Call);
  Obstacles Found = {Done.firstAt(Owners, Line), {}};
  for (const Region *Each : Holders)
    if (ActId Into = Done.lastInto(*Each);
        Found.Ran == NoAct && Into != NoAct &&
        !hasSureEvent(Run, *Each, Line) &&
        Acts.spotOf(endOfCall(Acts, Into)).Kind == EventKind::Return)
      Found.Ran = Into;
  if (Found.Ran != NoAct)
    return Found;

  std::vector<Slice::Start> Starts;
  for (ActId Test : findTests(Run, Done, Holders))
    Starts.push_back({Failing, {Test}});
  Found.TestCount = Starts.size();
  Slice Walked(Starts, {{&Run, nullptr}, {Link::Data}});
  for (Slice::Id Each = 0; Each < Walked.members().size(); ++Each)
    Found.Steps.push_back(Finding::of(Walked, Each, Acts));
  return Found;
}

} // namespace lstrace

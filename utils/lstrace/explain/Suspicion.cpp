#include "explain/Suspicion.h"

#include "render/Text.h"

#include <cmath>

using namespace llvm;

namespace lstrace {

static ActId startOfTest(const Execution &Run, ActId Within) {
  for (const TestRun &Test : Run.Tests)
    if (Test.contains(Within))
      return Test.First;
  return 0;
}

static std::vector<Slice::Start> startsAt(ArrayRef<Need> Needs,
                                          float Distance = 0) {
  std::vector<Slice::Start> Starts;
  for (const Need &Each : Needs)
    Starts.push_back({Failing, Each, Distance});
  return Starts;
}

LikelyCauses::LikelyCauses(Dependences &Run, const Symptom &Found,
                           ArrayRef<uint32_t> Keys, const Coverage &Others)
    : Run(Run), Found(Found), Keys(Keys), Others(Others),
      First(startOfTest(Run.run(), Found.At)),
      Counts(countOutcomes(Run.run(), Keys, First, Found.At)),
      Walked(findStarts(), {{&Run, nullptr},
                            {Link::Data, Link::Address, Link::Condition,
                             Link::Call, Link::Caller, Link::Omission},
                            [](Side, ActId, Link By) {
                              return Slice::Course{By != Link::Coincidence};
                            }}) {
  // The symptom stands for every act of its line.
  Slice::Id Shown = *Walked.find(Failing, Found.At);
  for (auto [Index, Each] : enumerate(Walked.members()))
    Ranked.push_back(
        {isOnSymptomsLine(Each.Act) ? Shown : Slice::Id(Index), scoreOf(Each)});
  sort(Ranked, [](const Suspicion &A, const Suspicion &B) {
    return std::pair(-A.Score, A.Member) < std::pair(-B.Score, B.Member);
  });
}

Outcome LikelyCauses::outcomeAt(ActId Id) const {
  Act Own = Run.run()[Id];
  return outcomeOf(Keys[Own.Spot], Run.run().spots()[Own.Spot], Own);
}

unsigned LikelyCauses::passingRunsWith(ActId Id) const {
  // No other test runs this one's body, and what was set up before it has
  // served the others too. So neither is suspect for being rare.
  bool SaysNothing =
      Id < First || !Run.run().spotOf(Id).Where->Owner->Test.empty();
  return SaysNothing ? Others.runs() : Others.runsWith(outcomeAt(Id));
}

std::vector<Slice::Start> LikelyCauses::findStarts() {
  std::vector<Slice::Start> Starts = startsAt(Found.Wrong);
  append_range(Starts, startsAt(Found.Before, 1));
  if (!Found.Before.empty())
    addTestsAtGap(Starts);
  // With few runs, most lines are in none of them.
  constexpr unsigned LeastRuns = 4;
  if (Found.Offset && Others.runs() >= LeastRuns)
    addCoincidences(Starts);
  return Starts;
}

/// The latest act that made one byte and not the other, or NoAct.
static ActId writerOf(const Slice &Own, const Slice &Other) {
  ActId Latest = NoAct;
  for (const Slice::Member &Each : Own.members())
    if (!Other.find(Failing, Each.Act) &&
        (Latest == NoAct || Each.Act > Latest))
      Latest = Each.Act;
  return Latest;
}

/// Text that is missing should have been written between the bytes around it.
/// So the tests in between that passed over some code are suspect.
void LikelyCauses::addTestsAtGap(std::vector<Slice::Start> &Starts) {
  Slice::Policy Copies = {{&Run, nullptr}, {Link::Data, Link::Call}};
  Slice Before(startsAt(Found.Before), Copies);
  Slice After(startsAt(Found.Wrong), Copies);
  ActId From = writerOf(Before, After), To = writerOf(After, Before);
  if (To == NoAct || To < From)
    To = Found.At;
  constexpr ActId MostScanned = 1000;
  constexpr float Distance = 3;
  DenseSet<Outcome> Seen;
  for (ActId Id = From; Id < To && Id - From < MostScanned; ++Id)
    if (const Spot &There = Run.run().spotOf(Id);
        There.Kind == EventKind::Branch && Seen.insert(outcomeAt(Id)).second &&
        !Run.regions().omittedBy({There.Where, Run.run()[Id].Value}).empty())
      Starts.push_back({Failing, {Id}, Distance, Link::Omission});
}

/// A statement that is not there leaves no trail. It is often near what only
/// the failing run did, unless that made output which is right.
void LikelyCauses::addCoincidences(std::vector<Slice::Start> &Starts) {
  Slice Right(
      startsAt(Found.Right),
      {{&Run, nullptr},
       {Link::Data, Link::Address, Link::Condition, Link::Call, Link::Caller}});
  constexpr ActId MostScanned = 100'000;
  constexpr float Distance = 6;
  DenseSet<Outcome> Seen;
  ActId Oldest = std::max(First, Found.At - std::min(Found.At, MostScanned));
  for (ActId Id = Found.At; Id-- > Oldest;)
    if (Outcome Own = outcomeAt(Id); !Others.runsWith(Own) &&
                                     !Right.find(Failing, Id) &&
                                     Seen.insert(Own).second)
      Starts.push_back({Failing, {Id}, Distance, Link::Coincidence});
}

/// A line with more of these can be wrong in more ways.
static unsigned operationsAt(const Spot &There) {
  // A macro's line has all those of its body.
  constexpr unsigned MostCounted = 8;
  ArrayRef<format::LineHash> Lines = There.Where->Owner->Lines;
  const auto *Found =
      std::ranges::lower_bound(Lines, There.Line, {}, &format::LineHash::Line);
  return Found != Lines.end() && Found->Line == There.Line
             ? std::min(Found->Operations, MostCounted)
             : 0;
}

double LikelyCauses::scoreOf(const Slice::Member &Own) const {
  const Spot &There = Run.run().spotOf(Own.Act);
  const Site &Where = *There.Where;
  Outcome Done = outcomeAt(Own.Act);
  double Failed = std::max(Others.failuresWith(Done), 1U);
  double Ochiai = Failed / std::sqrt(Failed + passingRunsWith(Own.Act));
  double Score = 3.1 * std::log(Ochiai) - 0.85 * std::log(2 + Own.Distance) -
                 0.4 * std::log(std::max(Counts.lookup(Done), 1U));
  // Any line may have spoilt a result, but a crash is mostly near its cause.
  if (Found.IsObserved)
    Score += 0.95 * std::log(1 + operationsAt(There));
  // What only passes a value on, or sees that a callee has changed one.
  if (Own.IsCopy && Own.Rest.Kind != Origin::Constant)
    Score -= 0.85;
  if (Own.By == Link::Call)
    Score -= 0.55;
  if (There.Kind == EventKind::Change ||
      Where.Flags & (format::SiteIsFromElsewhere | format::SiteIsBinding))
    Score -= 0.5;
  // The user knows the symptom's line already, and a test or a driver only
  // shows the fault of the code that it calls.
  if (isOnSymptomsLine(Own.Act))
    Score -= Found.IsObserved ? 3 : 0.75;
  else if (Found.IsObserved &&
           Where.File == Run.run().spotOf(Found.At).Where->File)
    Score -= 1.75;
  return Score;
}

bool LikelyCauses::isOnSymptomsLine(ActId Id) const {
  const Spot &There = Run.run().spotOf(Id), &Shown = Run.run().spotOf(Found.At);
  return There.Where->File == Shown.Where->File && There.Line == Shown.Line;
}

static StringRef reasonForLink(Link By) {
  switch (By) {
  case Link::Address:
    return "it chose the place or the extent of what was read";
  case Link::Condition:
    return "this test chose the path to the failure";
  case Link::Omission:
    return "had this test gone another way, something else would have been "
           "written";
  case Link::Call:
  case Link::Caller:
    return "this call led to the failure";
  case Link::Coincidence:
    return "it ran before the failure, though no trail leads from it";
  default:
    return "its value went into the failure";
  }
}

std::string LikelyCauses::reasonFor(Slice::Id Member) const {
  const Slice::Member &Own = Walked[Member];
  if (Own.Act == Found.At)
    return "the failure shows here";
  std::string Reason = reasonForLink(Own.By).str();
  unsigned Passed = passingRunsWith(Own.Act);
  if (Passed == Others.runs())
    return Reason;
  if (Others.runs() == 1)
    return Reason + ", and the run that passed did not do this";
  return Reason + ", and " + (Passed ? "only " + grouped(Passed) : "none") +
         " of " + grouped(Others.runs()) + " passing runs did this";
}

} // namespace lstrace

#include "explain/Suspicion.h"

#include "render/Text.h"

#include <cmath>

using namespace llvm;

namespace lstrace {

static TestRun scopeOf(const Execution &Run, ActId Shown) {
  for (const TestRun &Test : Run.Tests)
    if (Test.contains(Shown))
      return Test;
  return {"", 0};
}

/// The file of the test's body, or else of the outermost call above the act.
static StringRef fileOfDriver(const Execution &Run, const TestRun &Scope,
                              ActId Shown) {
  while (Shown != Scope.First && Run[Shown].Call != NoAct)
    Shown = Run[Shown].Call;
  return Run.spotOf(Shown).Where->File;
}

static Slice::Policy allLinksOf(Dependences &Run) {
  return {{&Run, nullptr},
          {Link::Data, Link::Address, Link::Condition, Link::Call, Link::Caller,
           Link::Omission}};
}

LikelyCauses::LikelyCauses(Dependences &Run, const Symptom &Found,
                           ArrayRef<uint32_t> Keys, const Coverage &Others)
    : Run(Run), Found(Found), Keys(Keys), Others(Others),
      Scope(scopeOf(Run.run(), Found.At)),
      DriversFile(fileOfDriver(Run.run(), Scope, Found.At)),
      Done(spectrumOf(Run.run(), Keys, Scope.First, Scope.Last)),
      Making(Run, Found), Walked(findStarts(), allLinksOf(Run)),
      Right(startsAt(Found.Before), allLinksOf(Run)) {
  for (const Occurrences &Each : make_second_range(Done))
    if (Each.First <= Found.At && !passingRunsWith(Each.First))
      Novelties.push_back(Each.First);
  sort(Novelties);
  if (Found.IsObserved)
    addUnlinked();
  // The symptom stands for every act of its line.
  Slice::Id Shown = *Walked.find(Failing, Found.At);
  for (auto [Index, Each] : enumerate(Walked.members()))
    Ranked.push_back({isOnSymptomsLine(Each.Act) ? Shown : Slice::Id(Index),
                      scoreByOtherRuns(Each.Act) + scoreByThisRun(Each) +
                          scoreByBearing(Each) + scoreByLine(Each)});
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
      Id < Scope.First || !Run.run().spotOf(Id).Where->Owner->Test.empty();
  return SaysNothing ? Others.runs() : Others.runsWith(outcomeAt(Id));
}

bool LikelyCauses::isOnSymptomsLine(ActId Id) const {
  const Spot &There = Run.run().spotOf(Id), &Shown = Run.run().spotOf(Found.At);
  return There.Where->File == Shown.Where->File && There.Line == Shown.Line;
}

std::vector<Slice::Start> LikelyCauses::findStarts() {
  std::vector<Slice::Start> Starts = startsAt(Found.Wrong);
  if (!Found.IsOmission)
    return Starts;
  // What is missing belongs between the parts around it. So the tests in
  // between that skipped some code are suspect.
  append_range(Starts, startsAt(Found.Before, 1));
  constexpr ActId MostScanned = 1000;
  constexpr float Distance = 3;
  auto [From, To] = Making.last();
  From = std::max(From, Scope.First);
  DenseSet<Outcome> Seen;
  for (ActId Id = From; Id < To && Id - From < MostScanned; ++Id)
    if (const Spot &There = Run.run().spotOf(Id);
        There.Kind == EventKind::Branch && Seen.insert(outcomeAt(Id)).second &&
        !Run.regions().omittedBy({There.Where, Run.run()[Id].Value}).empty())
      Starts.push_back({Failing, {Id}, Distance, Link::Omission});
  return Starts;
}

/// Whether other signs point at an act from which no trail leads.
bool LikelyCauses::isSuspectWithoutTrail(ActId Id) const {
  // What ran after the wrong part was made came too late, and the user has not
  // written an unwinding or a destructor's call.
  const Spot &There = Run.run().spotOf(Id);
  if (Id >= Making.last().second || There.Kind == EventKind::Unwind ||
      There.Where->Detail.contains("::~"))
    return false;
  // With few passing runs, most statements are in none of them.
  constexpr unsigned LeastRuns = 4;
  return (Others.runs() >= LeastRuns &&
          2 * passingRunsWith(Id) < Others.runs()) ||
         (Found.IsOmission && Making.contains(Id));
}

/// Considers the first act of each outcome that the walk has not met.
void LikelyCauses::addUnlinked() {
  DenseSet<Outcome> Met;
  for (const Slice::Member &Each : Walked.members())
    Met.insert(outcomeAt(Each.Act));
  std::vector<ActId> Unmet;
  for (auto [Own, Seen] : Done)
    if (!Met.contains(Own) && isSuspectWithoutTrail(Seen.First))
      Unmet.push_back(Seen.First);
  // Of two that score the same, the later is nearer to the symptom.
  sort(Unmet, std::greater<>());
  for (ActId Id : Unmet)
    Walked.addUnlinked(Failing, Id);
}

/// By the Ochiai coefficient, which is high if the runs that did the same have
/// mostly failed. The test or call that led here counts too: in code that is
/// well tried, a test's new way mostly follows from a value that is wrong.
double LikelyCauses::scoreByOtherRuns(ActId Id) const {
  auto LogOfOchiai = [&](ActId Of) {
    double Failed = std::max(Others.failuresWith(outcomeAt(Of)), 1U);
    return std::log(Failed / std::sqrt(Failed + passingRunsWith(Of)));
  };
  ActId Parent = Id;
  Run.visitControl(Id, [&](const Need &Source, Link) { Parent = Source.Act; });
  return 2.7 * LogOfOchiai(Id) + 1.4 * LogOfOchiai(Parent);
}

/// The part of a run that gave right results is a passing run of a kind.
double LikelyCauses::scoreByThisRun(const Slice::Member &Own) const {
  Occurrences Seen = Done.lookup(outcomeAt(Own.Act));
  // What ran often, or began to run early, had many chances to show a fault.
  double Score = -0.3 * std::log(std::max(Seen.Count, 1U));
  if (Found.IsObserved && !passingRunsWith(Own.Act))
    Score += 1.8 *
             double(lower_bound(Novelties, Seen.First) - Novelties.begin()) /
             double(Novelties.size() + 1);
  if (Making.contains(std::min(Seen.First, Own.Act)))
    Score += 1.4;
  // The right part depends on the act as closely as the wrong part does. The
  // margin is for a few turns of a loop.
  constexpr float Margin = 0.05F;
  if (std::optional<Slice::Id> Served = Right.find(Failing, Own.Act);
      Served && Right[*Served].Distance <= Own.Distance + Margin)
    Score -= 1.2;
  return Score;
}

double LikelyCauses::scoreByBearing(const Slice::Member &Own) const {
  if (Own.By == Link::Unknown)
    return -0.5;
  // Any line may have spoilt a result, but a crash is mostly near its cause.
  return (Found.IsObserved ? -0.25 : -0.85) * std::log(2 + Own.Distance);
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

/// Whether the act only passes a value on, or sees that a callee changed one.
static bool onlyRelays(const Slice::Member &Own, const Spot &There) {
  return (Own.IsCopy && Own.Rest.Kind != Origin::Constant) ||
         Own.By == Link::Call || There.Kind == EventKind::Change ||
         There.Where->Flags &
             (format::SiteIsFromElsewhere | format::SiteIsBinding);
}

double LikelyCauses::scoreByLine(const Slice::Member &Own) const {
  const Spot &There = Run.run().spotOf(Own.Act);
  double Score = onlyRelays(Own, There) ? -0.5 : 0;
  // The user knows the symptom's line already.
  if (isOnSymptomsLine(Own.Act))
    return Score - (Found.IsObserved ? 3 : 0.75);
  if (!Found.IsObserved)
    return Score;
  // A test or a driver only shows the fault of the code that it calls.
  if (There.Where->File == DriversFile)
    Score -= 1.75;
  // A line with no trail only marks the place where a statement may be missing.
  return Own.By == Link::Unknown
             ? Score
             : Score + 1.1 * std::log(1 + operationsAt(There));
}

static StringRef reasonForLink(Link By) {
  switch (By) {
  case Link::Address:
    return "it gave a pointer, an index or a size that was used";
  case Link::Condition:
    return "this condition chose the path to the failure";
  case Link::Omission:
    return "this condition skipped code that could have changed the result";
  case Link::Call:
  case Link::Caller:
    return "this call led to the failure";
  case Link::Unknown:
    return "it ran before the failure, though no trail was found from it";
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
  std::string Noun = Others.areTests() ? "test" : "run";
  if (Others.runs() == 1)
    return Reason + ", and the " + Noun + " that passed did not do this";
  return Reason + ", and " + (Passed ? "only " + grouped(Passed) : "none") +
         " of the " + counted(Others.runs(), Noun) + " that passed did this";
}

} // namespace lstrace

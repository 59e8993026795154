#include "explain/Dependences.h"

using namespace llvm;

namespace lstrace {

using format::SourceRole;

Dependences::Dependences(const Execution &Run) : Run(Run), Tables(Run.file()) {
  if (const Index *Chunks = Run.traces().indexOf(Run.file());
      Chunks && Chunks->hasFlow())
    Graph.emplace(Run.file(), *Chunks);
}

Reading Dependences::madeOf(ArrayRef<format::FlowSource> Sources) {
  Reading Made = {};
  Made.Node.Sources.assign(Sources.begin(), Sources.end());
  Made.Bits.set();
  return Made;
}

std::vector<Reading> Dependences::readings(const Question &Asked) {
  return Graph ? readingsOf(*Graph, Asked) : std::vector<Reading>();
}

static Link linkOf(SourceRole Role) {
  switch (Role) {
  case SourceRole::Address:
    return Link::Address;
  case SourceRole::Condition:
    return Link::Condition;
  case SourceRole::Context:
    return Link::Call;
  default:
    return Link::Data;
  }
}

/// Each character that such a function makes has its own argument as a source,
/// so the other arguments are beside the point.
static bool isFormatter(const Site &Call) {
  return Call.Detail.ends_with("printf") ||
         Call.Detail.contains("printf_chk") || Call.Detail.contains("format");
}

TrailEnd Dependences::visitValues(const Need &Of, Visitor Visit) {
  if (!Graph)
    return {};
  const Spot &Own = Run.spotOf(Of.Act);
  TrailEnd Rest;
  bool HasData = false;
  auto AtStep = [&](Reading Source, SourceRole Role) {
    ActId Id = Run.find(Source.Node.Step);
    Link By = linkOf(Role);
    if (Id == NoAct || (Of.IsControlOnly && By != Link::Condition))
      return;
    HasData |= By == Link::Data;
    // Untraced code uses its arguments in ways that no label shows.
    if (Own.Kind == EventKind::Line && By == Link::Data)
      By = Link::Address;
    bool IsControlOnly = By == Link::Call && isFormatter(*Source.Node.Where);
    Visit({Id, std::move(Source), IsControlOnly}, By);
  };
  auto AtEnd = [&](const TrailEnd &End, SourceRole Role) {
    if (Role == SourceRole::Data)
      Rest.add(End);
  };
  // A change to padding alone has a node, but is no event.
  auto IsNoEvent = [&](EventId Step) { return Run.find(Step) == NoAct; };
  unsigned Roles = Of.IsControlOnly
                       ? bitOf(SourceRole::Condition) | bitOf(SourceRole::Data)
                       : ~0U;
  if (Of.Part)
    visitSources(*Graph, *Of.Part, Roles, {AtStep, AtEnd, IsNoEvent});
  else if (Own.Kind == Own.Where->Kind && Own.Kind != EventKind::Enter)
    for (const Reading &Each : readings(
             {Run.idOf(Of.Act), Own.Where, BitVector(Question::MaxBits, true)}))
      visitSources(*Graph, Each, Roles, {AtStep, AtEnd, IsNoEvent});
  if (Of.IsControlOnly || !Own.hasValue())
    return {};
  if (!HasData)
    Rest.add({Origin::Constant});
  return Rest;
}

/// A label has the test that a statement is nested in. This also finds the one
/// that let a loop go round again, such as that of a `break`.
ActId Dependences::guardOf(ActId Of) const {
  constexpr unsigned MostPassed = 200;
  const Region *Within = Run.spotOf(Of).Where->Within;
  if (!Within || Within->Guards.empty())
    return NoAct;
  ActId Id = Run[Of].Previous;
  for (unsigned Passed = 0; Id != NoAct && Passed < MostPassed; ++Passed) {
    Act Earlier = Run[Id];
    const Spot &There = Run.spots()[Earlier.Spot];
    if (There.Kind == EventKind::Branch &&
        is_contained(Within->Guards, Guard{There.Where, Earlier.Value}))
      return Id;
    Id = Earlier.Previous;
  }
  return NoAct;
}

void Dependences::visitControl(ActId Of, Visitor Visit) const {
  const Spot &Own = Run.spotOf(Of);
  auto VisitCall = [&](ActId Call, Link By, bool IsControlOnly) {
    if (Call != NoAct)
      Visit({Call, std::nullopt, IsControlOnly}, By);
  };
  // The runtime's events and an entry happen in their call's latest statement.
  if (Own.Kind != Own.Where->Kind || Own.Kind == EventKind::Enter)
    return VisitCall(Run.callerOf(Of), Link::Call,
                     /*IsControlOnly=*/Own.Kind == EventKind::Output);
  ActId Entry = Run[Of].Call;
  if (Own.Where->isArgument())
    return VisitCall(Run.callerOf(Entry), Link::Call, /*IsControlOnly=*/true);
  if (ActId Test = guardOf(Of); Test != NoAct)
    Visit({Test}, Link::Condition);
  else if (!Own.Where->Within || Own.Where->Within->RunsOnEntry)
    VisitCall(Run.callerOf(Entry), Link::Caller, /*IsControlOnly=*/false);
}

void Dependences::visitOmissions(ActId Store, ActId Reader, Visitor Visit) {
  const Spot &Written = Run.spotOf(Store);
  SmallVector<Target, 2> Targets = Tables.targetsOf(*Written.Where);
  if (Written.Kind != Written.Where->Kind || Targets.empty() || Store > Reader)
    return;
  const Variable *Subject = Written.Where->Subject;
  bool IsLocal = !Subject || !Subject->IsIndirect;
  ActId Home = Run[Store].Call;
  constexpr size_t MostScanned = 20'000;
  size_t Count = std::min({size_t{Reader - Store}, MostScanned, ScanLeft});
  ScanLeft -= Count;
  // Each way of a test counts once, at its latest.
  SmallDenseSet<uint64_t, 16> Seen;
  for (ActId Id = Reader; Count--;) {
    Act Between = Run[--Id];
    const Spot &Test = Run.spots()[Between.Spot];
    if (Test.Kind != EventKind::Branch ||
        (IsLocal && Targets.size() == 1 && Between.Call != Home) ||
        !Seen.insert(uint64_t{Between.Spot} << 32 | Between.Value).second)
      continue;
    const DenseSet<Target> &Omitted =
        Tables.omittedBy({Test.Where, Between.Value});
    if (any_of(Targets, [&](Target Each) { return Omitted.contains(Each); }))
      Visit({Id}, Link::Omission);
  }
}

} // namespace lstrace

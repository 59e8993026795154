#include "explain/Summary.h"

#include "explain/Explanation.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

static EventId shownEventAt(const Execution &Run, ActId Id) {
  while (has(Run.spotOf(Id).Kind, format::IsHidden) ||
         (Run.spotOf(Id).Kind == EventKind::Enter && Run[Id].Call != NoAct)) {
    // A callee's entry is no event of this call, but the call's own entry is.
    if (Run[Id].Previous == NoAct)
      return Run.idOf(Run[Id].Call == NoAct ? Id : Run[Id].Call);
    Id = Run[Id].Previous;
  }
  return Run.idOf(Id);
}

std::vector<SummaryItem> summarizeFailure(const Traces &Input) {
  // This spares the usual trace a whole reading.
  if (Input.Files.size() != 1 || Input.Files.front()->exitStatus() == 0)
    return {};
  Explainer Runs(Input, {});
  const Execution &Run = Runs.failing().run();
  std::optional<Symptom> Found = findFailure(Runs.failing());
  if (!Found)
    Found = findBadStatus(Run);
  if (!Found)
    return {};
  Explanation Answer = Runs.explain(std::move(*Found));
  auto ItemOf = [&](const Finding &Step, StringRef Words) {
    return SummaryItem{shownEventAt(Run, Step.Act),
                       placeOf(Step.Owner->Start, Step.Line), Words.str()};
  };
  std::vector Made = {ItemOf(Answer.Chain.back(), Answer.Found.Sentence)};
  constexpr size_t MostCauses = 5;
  for (const Finding &Each : Answer.Causes)
    if (!Each.IsSymptom && Made.size() <= MostCauses)
      Made.push_back(ItemOf(Each, Each.Reason));
  return Made;
}

} // namespace lstrace

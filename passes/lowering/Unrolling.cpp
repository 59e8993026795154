#include "lowering/Unrolling.h"

#include "NodeMarkers.h"
#include "lowering/Runs.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace lstrace {
namespace {

/// A crash may lose the events of all these turns but one.
constexpr unsigned MostTurns = 4;
constexpr unsigned MostInstructions = 40;

struct ExaminedLoop {
  Loop *Around;
  unsigned Turns = 0;
  SmallVector<Instruction *> SteppingAccesses = {};
};

/// Whether each turn adds the same small constant to the value.
bool steps(Value *V, const Loop &Around, ScalarEvolution &Evolution) {
  constexpr unsigned StepBits = 8;
  if (Around.isLoopInvariant(V))
    return true;
  const auto *Series = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V));
  const auto *Step =
      Series && Series->getLoop() == &Around
          ? dyn_cast<SCEVConstant>(Series->getStepRecurrence(Evolution))
          : nullptr;
  return Step && Step->getAPInt().isSignedIntN(StepBits);
}

/// The turns whose values fit in one record. One value serves all the turns of
/// a counter.
unsigned turnsInARecord(const RunValues &Values, const Loop &Around,
                        ScalarEvolution &Evolution) {
  unsigned Room = 8 * format::maxRunValues(format::RunKind::Record);
  unsigned EachTurn = 0;
  if (Values.size() > Room)
    return 0;
  for (const Operand &Held :
       concat<const Operand>(Values.Wide, Values.Narrow)) {
    if (Around.isLoopInvariant(Held.Base) ||
        (isa<PHINode>(Held.Base) && steps(Held.Base, Around, Evolution)))
      Room -= Held.size();
    else
      EachTurn += Held.size();
  }
  return EachTurn ? std::min(Room / EachTurn, MostTurns) : MostTurns;
}

/// Whether each turn makes this access, next to the one before.
bool stepsThroughMemory(Instruction &Access, const Loop &Around,
                        ScalarEvolution &Evolution,
                        const DominatorTree &Dominators) {
  Value *Address = getLoadStorePointerOperand(&Access);
  const BasicBlock *Latch = Around.getLoopLatch();
  return Address && !Access.isVolatile() && !Access.isAtomic() && Latch &&
         Dominators.dominates(Access.getParent(), Latch) &&
         steps(Address, Around, Evolution);
}

ExaminedLoop examine(Loop &Around, ScalarEvolution &Evolution,
                     const DominatorTree &Dominators, const Faults &Risks,
                     CallLinking &Links) {
  ExaminedLoop Found = {&Around};
  RunValues Values;
  bool HasMarker = false;
  unsigned Size = 0;
  for (BasicBlock *Block : Around.blocks())
    for (Instruction &I : *Block) {
      if (std::optional<Marker> Event = Marker::of(I)) {
        if (Event->has(HasOwnHook) || Event->isCaptured() ||
            Event->isAnnotated() ||
            (Event->opensCall() && Links.isLinked(Event->tracker())))
          return Found;
        Values.add(*Event);
        HasMarker = true;
        continue;
      }
      if (NodeMarker::of(I))
        continue;
      if (++Size > MostInstructions || isHook(I))
        return Found;
      if (!Risks.mayFault(I))
        continue;
      if (!stepsThroughMemory(I, Around, Evolution, Dominators))
        return Found;
      Found.SteppingAccesses.push_back(&I);
    }
  if (HasMarker)
    Found.Turns = turnsInARecord(Values, Around, Evolution);
  return Found;
}

} // namespace

void unrollTracedLoops(Function &F, FunctionAnalysisManager &Analyses,
                       CallLinking &Links) {
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  if (Loops.empty())
    return;
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  auto &Assumptions = Analyses.getResult<AssumptionAnalysis>(F);
  Faults Risks(Dominators);
  SmallVector<ExaminedLoop> Candidates;
  for (Loop *Each : Loops.getLoopsInPreorder())
    if (Each->isInnermost() && !(hasUnrollTransformation(Each) & TM_Disable))
      Candidates.push_back(examine(*Each, Evolution, Dominators, Risks, Links));

  for (const auto &[Around, Turns, SteppingAccesses] : Candidates) {
    if (Turns < 2)
      continue;
    simplifyLoop(Around, &Dominators, &Loops, &Evolution, &Assumptions, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSARecursively(*Around->getOutermostLoop(), Dominators, &Loops,
                         &Evolution);
    // Only the copies follow on: the first turn may be the first use.
    SmallVector<WeakVH> Originals(SteppingAccesses.begin(),
                                  SteppingAccesses.end());
    for (Instruction *Access : SteppingAccesses)
      Faults::setFollowsOn(*Access, true);
    UnrollLoopOptions Options = {};
    Options.Count = Turns;
    UnrollLoop(Around, Options, &Loops, &Evolution, &Dominators, &Assumptions,
               &Analyses.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
               /*PreserveLCSSA=*/true);
    for (Value *Access : Originals)
      if (Access)
        Faults::setFollowsOn(*cast<Instruction>(Access), false);
  }
}

} // namespace lstrace

#include "transform/CallEvents.h"

#include "CalleeName.h"
#include "transform/AssertionEvents.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace lstrace {

/// Calls such as `size()` and `std::move` can explain no failure, and are too
/// many to record.
static bool isMereAccessor(const CallBase &Made, const PlannedStep *Planned,
                           ModuleIndex &Index) {
  const Function *Target = Made.getCalledFunction();
  bool HasEffects =
      Planned && (Planned->NeedsLine || !Planned->Writes.empty() ||
                  !Planned->Handed.empty());
  return Target && !HasEffects && Made.doesNotThrow() &&
         !Made.doesNotReturn() && Index.calleeOf(*Target).isStandard();
}

void addCallEvents(Tracker &Call, const TracePlan &Plan, const FlowPlan &Flow) {
  DenseMap<const Instruction *, const PlannedStep *> Planned;
  for (const PlannedStep &Each : Plan.Steps)
    Planned[Each.At] = &Each;
  SmallVector<CallBase *> Calls;
  bool HasEntered = false;
  for (Instruction &I : instructions(Call.F)) {
    HasEntered |= Marker::of(I).has_value();
    auto *Made = dyn_cast<CallBase>(&I);
    // The return has been recorded before a musttail call.
    if (!Made || !HasEntered || Made->isMustTailCall() ||
        I.hasMetadata(LLVMContext::MD_nosanitize))
      continue;
    // A coroutine also makes calls while it is not running.
    bool IsStatement = !Made->getIntrinsicID() && !Made->isInlineAsm() &&
                       !calleeName(I).starts_with("__cxa_") &&
                       I.getDebugLoc() && !Plan.Coroutine;
    const PlannedStep *Own = Planned.lookup(Made);
    if ((Own && Own->NeedsLine) ||
        (IsStatement && !isMereAccessor(*Made, Own, Call.Index)))
      Calls.push_back(Made);
  }
  for (CallBase *Made : Calls) {
    Call.moveTo(Made);
    logCheckedOperands(Call, *Made);
    format::Site Event = Call.site(format::EventKind::Line);
    if (const Function *Target = Made->getCalledFunction())
      Event.Detail = Call.Symbols.calleeName(*Target);
    else if (const Callee *Virtual = Flow.VirtualCallees.lookup(Made))
      Event.Detail = Call.Symbols.string(Virtual->Scope + "::" + Virtual->Name);
    Call.whileRunning([&] { Call.log(MarkerEvent::Line, Event); });
  }
}

} // namespace lstrace

#include "transform/InlineCosts.h"

#include "Markers.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

static bool dependsOnInlining(const Instruction &I, const Selection &Selected,
                              ModuleIndex &Index) {
  // Such operations are merged across the calls that are inlined.
  if (isa<FPMathOperator>(I) && I.getFastMathFlags().any())
    return true;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  switch (Call->getIntrinsicID()) {
  case Intrinsic::coro_begin: // Its frame's allocation may be elided.
  case Intrinsic::objectsize:
    return true;
  case Intrinsic::is_constant: // The library only picks a faster way.
    return !Index.calleeOf(*I.getFunction()).isStandard();
  default:
    break;
  }
  // These may not compile unless a constant reaches them.
  if (Call->isInlineAsm())
    return !Call->arg_empty();
  if (Call->hasFnAttr("dontcall-error") || Call->hasFnAttr("dontcall-warn"))
    return true;
  // A C99 `inline` function may have no definition to link with.
  Function *Target = Call->getCalledFunction();
  return Selected.Traced.contains(Target) &&
         (Target->hasAvailableExternallyLinkage() ||
          I.getFunction()->hasAvailableExternallyLinkage());
}

/// Once inlined, these mostly join the records of the caller.
static bool isPartOfCall(const Marker &Each) {
  return Each.opensCall() || Each.Event == MarkerEvent::ParameterStore ||
         Each.Event == MarkerEvent::Return;
}

void chargeForMarkers(Module &M, const Selection &Selected,
                      ModuleIndex &Index) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (dependsOnInlining(I, Selected, Index))
        return;
  // Seven instructions, in the inliner's units.
  auto Cost = Attribute::get(M.getContext(), "call-inline-cost", "35");
  for (Function *F : Selected.Traced)
    for (Instruction &I : instructions(*F))
      if (std::optional<Marker> Found = Marker::of(I);
          Found && !Found->isAnnotated() && !isPartOfCall(*Found))
        Found->Call->addFnAttr(Cost);
}

} // namespace lstrace

#include "transform/ReferenceFolding.h"

#include "Markers.h"

#include "llvm/Analysis/Loads.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {

static bool fold(const Marker &Old) {
  constexpr unsigned ValueOperands = 3;
  Value *Address = Old.operand(0);
  const auto *Size = dyn_cast<ConstantInt>(Old.operand(1));
  // A `dereferenceable` argument is a promise that programs do not always keep.
  if (!Size ||
      !isa<AllocaInst, GlobalVariable>(
          Address->stripInBoundsConstantOffsets()) ||
      !isDereferenceableAndAlignedPointer(Address, Align(1), Size->getValue(),
                                          Old.Call->getDataLayout()))
    return false;

  IRBuilder<> Builder(Old.Call);
  SmallVector<Value *> Values = Old.operands();
  ValueForm Form = ValueForm::Memory;
  if (isa<ConstantPointerNull>(Old.operand(2)) &&
      divideCeil(Size->getZExtValue(), 8) + Values.size() - ValueOperands <=
          MaxMarkerFields) {
    SmallVector<Value *> Words =
        loadWords(Builder, Address, Size->getZExtValue());
    append_range(Words, drop_begin(Values, ValueOperands));
    Values = std::move(Words);
    Form = ValueForm::Wide;
  }
  emitMarkerLike(Builder, Old, Old.Event, Form, Values);
  Old.Call->eraseFromParent();
  return true;
}

PreservedAnalyses ReferenceFoldingPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  // A sanitizer would check the load, if the optimizer dropped its exemption.
  if (!F.getParent()->getNamedMetadata(SymbolsMetadata) ||
      F.hasFnAttribute(Attribute::SanitizeAddress) ||
      F.hasFnAttribute(Attribute::SanitizeThread))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto Found = Marker::of(I);
        Found && Found->Form == ValueForm::Reference)
      Changed |= fold(*Found);
  if (!Changed)
    return PreservedAnalyses::all();
  PreservedAnalyses Kept;
  Kept.preserveSet<CFGAnalyses>();
  return Kept;
}

} // namespace lstrace

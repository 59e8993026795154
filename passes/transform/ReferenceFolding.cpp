#include "transform/ReferenceFolding.h"

#include "Markers.h"
#include "metadata/PaddingMasks.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "lstrace"

using namespace llvm;

STATISTIC(NumFolded, "References that were found to be to a local or a global");
STATISTIC(NumTwins, "Locals whose recorded address is that of a twin");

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
  if (ValueDescription Described =
          descriptionIn(*Old.operand(2)).value_or(ValueDescription());
      isa<Constant>(Old.operand(2)) &&
      isMaskable(Described, Size->getZExtValue()) &&
      divideCeil(Size->getZExtValue(), 8) + Values.size() - ValueOperands <=
          MaxMarkerFields) {
    SmallVector<Value *> Words =
        loadWords(Builder, Address, Size->getZExtValue());
    clearPadding(Builder, Described, Words);
    append_range(Words, drop_begin(Values, ValueOperands));
    Values = std::move(Words);
    Form = ValueForm::Wide;
  } else if (!isa<ConstantPointerNull>(Old.operand(2))) {
    // Another thread may be changing a container in it, which the runtime
    // allows for only in a reference.
    return false;
  }
  emitMarkerLike(Builder, Old, Old.Event, Form, Values);
  Old.Call->eraseFromParent();
  ++NumFolded;
  return true;
}

namespace {
/// The uses of an alloca, where it is only read, written and recorded.
struct SlotUses {
  SmallVector<std::pair<Use *, int64_t>> Recorded;
  SmallVector<Instruction *> Lifetimes;
  bool IsAccessed = false;

  /// Returns false on a use of any other kind.
  bool add(Instruction &Pointer, int64_t Offset) {
    return all_of(Pointer.uses(), [&](Use &U) {
      auto &Next = *cast<Instruction>(U.getUser());
      if (auto *Step = dyn_cast<GetElementPtrInst>(&Next)) {
        APInt Bytes(64, 0);
        return Step->accumulateConstantOffset(Step->getDataLayout(), Bytes) &&
               add(Next, Offset + Bytes.getSExtValue());
      }
      if (std::optional<Marker> Event = Marker::of(Next)) {
        Recorded.emplace_back(&U, Offset);
        return Event->onlyRecords(U.getOperandNo());
      }
      if (Next.isLifetimeStartOrEnd()) {
        Lifetimes.push_back(&Next);
        return isa<AllocaInst>(Pointer);
      }
      IsAccessed = true;
      return isa<LoadInst, MemIntrinsic>(Next) ||
             (isa<StoreInst>(Next) && U.getOperandNo() == 1);
    });
  }
};
} // namespace

/// Where a local is in memory only because its address is recorded, records the
/// address of an unused twin. No other code can tell the two apart.
static bool recordTwin(AllocaInst &Slot) {
  SlotUses Uses;
  if (!Slot.isStaticAlloca() || !Uses.add(Slot, 0) || !Uses.IsAccessed)
    return false;
  IRBuilder<> Builder(&Slot);
  AllocaInst *Twin = Builder.CreateAlloca(Slot.getAllocatedType(),
                                          Slot.getArraySize(), "lstrace.twin");
  for (auto [Address, Offset] : Uses.Recorded) {
    Builder.SetInsertPoint(cast<Instruction>(Address->getUser()));
    Address->set(Builder.CreatePtrAdd(Twin, Builder.getInt64(Offset)));
  }
  for (Instruction *Lifetime : Uses.Lifetimes) {
    Builder.SetInsertPoint(Lifetime);
    Builder.Insert(Lifetime->clone())->replaceUsesOfWith(&Slot, Twin);
  }
  ++NumTwins;
  return true;
}

static SmallSetVector<AllocaInst *, 8> recordedSlots(Function &F) {
  SmallSetVector<AllocaInst *, 8> Slots;
  for (Instruction &I : instructions(F))
    if (std::optional<Marker> Event = Marker::of(I))
      for (Use &Argument : Event->Call->args())
        if (Argument->getType()->isPointerTy() &&
            Event->onlyRecords(Argument.getOperandNo()))
          if (auto *Slot = dyn_cast<AllocaInst>(getUnderlyingObject(Argument)))
            Slots.insert(Slot);
  return Slots;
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
  if (!F.isPresplitCoroutine())
    for (AllocaInst *Slot : recordedSlots(F))
      Changed |= recordTwin(*Slot);
  if (!Changed)
    return PreservedAnalyses::all();
  PreservedAnalyses Kept;
  Kept.preserveSet<CFGAnalyses>();
  return Kept;
}

} // namespace lstrace

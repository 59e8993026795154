#include "transform/FreshStack.h"

#include "HookCalls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace lstrace {

/// Zeroing all of a large buffer at each call would cost too much, and would
/// touch stack that the program does not.
static constexpr uint64_t MostZeroed = 16 << 10;

FreshStack::FreshStack(Module &M) {
  for (Function &F : M) {
    // MemorySanitizer would take the zeros for an initialization. A coroutine's
    // objects are on the heap.
    if (F.hasFnAttribute(Attribute::SanitizeMemory) || F.isPresplitCoroutine())
      continue;
    // A scalar whose address is not taken is recorded only when it is written.
    for (Instruction &I : instructions(F))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && Slot->getAllocatedType()->isSized() &&
          !Slot->getAllocatedType()->isScalableTy() &&
          (Slot->getAllocatedType()->isAggregateType() ||
           !isAllocaPromotable(Slot)))
        Slots.emplace_back(Slot);
  }
}

/// Where the object's life begins. That may be in several places.
static SmallVector<Instruction *, 1> birthsOf(AllocaInst &Slot) {
  SmallVector<Instruction *, 1> Births;
  for (User *U : Slot.users())
    if (auto *Start = dyn_cast<IntrinsicInst>(U);
        Start && Start->getIntrinsicID() == Intrinsic::lifetime_start)
      Births.push_back(Start->getNextNode());
  if (Births.empty()) {
    Births.push_back(Slot.getNextNode());
    while (isa<AllocaInst>(Births.front()))
      Births.front() = Births.front()->getNextNode();
  }
  return Births;
}

void FreshStack::zeroObjects() {
  for (Value *Each : Slots) {
    auto *Slot = cast_or_null<AllocaInst>(Each);
    if (!Slot)
      continue;
    for (Instruction *Birth : birthsOf(*Slot)) {
      IRBuilder<> Builder(Birth);
      Value *Size = Builder.CreateMul(
          Builder.CreateZExtOrTrunc(Slot->getArraySize(), Builder.getInt64Ty()),
          Builder.getInt64(Slot->getDataLayout().getTypeAllocSize(
              Slot->getAllocatedType())));
      Value *Most = Builder.getInt64(MostZeroed);
      unsanitized(Builder.CreateMemSet(
          Slot, Builder.getInt8(0),
          Builder.CreateSelect(Builder.CreateICmpULT(Size, Most), Size, Most),
          Slot->getAlign()));
    }
  }
}

} // namespace lstrace

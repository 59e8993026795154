#include "analysis/PointerOrigins.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

bool isMereAnnotation(const User &U) {
  const auto *Call = dyn_cast<IntrinsicInst>(&U);
  return Call && Call->isAssumeLikeIntrinsic() &&
         !Call->getType()->isPointerTy();
}

/// The offsets that a GEP may add. A subscript stays in its array.
static ByteRange offsetsOf(const GEPOperator &Step, const DataLayout &Layout) {
  ByteRange Offsets = {0, 1};
  Type *Outer = nullptr;
  for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step);
       Outer = Index.getIndexedType(), ++Index) {
    const auto *Constant = dyn_cast<ConstantInt>(Index.getOperand());
    if (StructType *Record = Index.getStructTypeOrNull()) {
      auto Offset = int64_t(Layout.getStructLayout(Record)->getElementOffset(
          Constant->getZExtValue()));
      Offsets = Offsets.then({Offset, Offset + 1});
      continue;
    }
    auto Stride =
        int64_t(Index.getSequentialElementStride(Layout).getFixedValue());
    auto *Array = dyn_cast_or_null<ArrayType>(Outer);
    if (Constant && isInt<24>(Constant->getSExtValue()) && isInt<32>(Stride))
      Offsets = Offsets.then({Constant->getSExtValue() * Stride,
                              Constant->getSExtValue() * Stride + 1});
    else if (Array && Array->getNumElements() > 1)
      Offsets =
          Offsets.then({0, int64_t(Array->getNumElements() - 1) * Stride + 1});
    else
      return {};
  }
  return Offsets;
}

static bool holdsOnlyPointers(const AllocaInst &Slot) {
  return Slot.getAllocatedType()->isPointerTy() &&
         all_of(Slot.users(), [&](const User *U) {
           if (const auto *Store = dyn_cast<StoreInst>(U))
             return Store->getValueOperand() != &Slot &&
                    Store->getValueOperand()->getType()->isPointerTy();
           return (isa<LoadInst>(U) && U->getType()->isPointerTy()) ||
                  isMereAnnotation(*U);
         });
}

PointerOrigins::PointerOrigins(const Function &F, EffectOfCall EffectOf) {
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && holdsOnlyPointers(*Slot))
      Slots.try_emplace(Slot);

  for (const Argument &Parameter : F.args())
    if (Parameter.getType()->isPointerTy())
      spread(&Parameter, &Parameter, false, EffectOf);
  for (const Instruction &I : instructions(F)) {
    if (!I.getType()->isPtrOrPtrVectorTy() ||
        isa<GetElementPtrInst, PHINode, SelectInst>(I))
      continue;
    const auto *Call = dyn_cast<CallBase>(&I);
    if (isa<AllocaInst>(I))
      spread(&I, &I, false, EffectOf);
    else if (Call ? EffectOf(*Call).ReturnsUnknown
                  : !isa<LoadInst>(I) || !Slots.contains(I.getOperand(0)))
      spread(nullptr, &I, false, EffectOf);
  }
}

/// Returns whether that is news. A null `Base` is the unknown origin.
static bool add(Regions &Origin, const Value *Base, ByteRange &Bytes) {
  if (!Base)
    return !std::exchange(Origin.Unknown, true);
  for (Region &Known : Origin.Known) {
    if (Known.Base != Base)
      continue;
    if (Known.Bytes.hull(Bytes) == Known.Bytes)
      return false;
    // A pointer that moves may be anywhere in its object, so this ends.
    Bytes = Known.Bytes = ByteRange();
    return true;
  }
  Origin.Known.push_back({Base, Bytes});
  return true;
}

void PointerOrigins::spread(const Value *Base, const Value *Source, bool IsHeld,
                            EffectOfCall EffectOf) {
  // Keeps the work linear where one pointer is set to many variables.
  constexpr size_t MaxOrigins = 8;
  struct Item {
    const Value *Pointer;
    ByteRange Bytes;
    /// `Pointer` is a slot, and this is about what it holds.
    bool IsHeld = false;
  };
  SmallVector<Item> Work = {{Source, {0, 1}, IsHeld}};
  while (!Work.empty()) {
    auto [Pointer, Bytes, InSlot] = Work.pop_back_val();
    Regions &Origin = InSlot ? Slots[Pointer] : Origins[Pointer];
    if (Base && Origin.Known.size() >= MaxOrigins) {
      Escaped[Base].push_back(nullptr);
      spread(nullptr, Pointer, InSlot, EffectOf);
      continue;
    }
    if (!add(Origin, Base, Bytes))
      continue;
    if (InSlot) {
      for (const User *Load : Pointer->users())
        if (isa<LoadInst>(Load))
          Work.push_back({Load, Bytes});
      continue;
    }
    for (const Use &U : Pointer->uses()) {
      const User *Next = U.getUser();
      const auto *Call = dyn_cast<CallBase>(Next);
      auto Escape = [&] {
        Escaped[Base].push_back(cast<Instruction>(Next)->getParent());
      };
      if (const auto *Step = dyn_cast<GetElementPtrInst>(Next)) {
        Work.push_back({Step, Bytes.then(offsetsOf(*cast<GEPOperator>(Step),
                                                   Step->getDataLayout()))});
      } else if (isa<PHINode, SelectInst>(Next)) {
        Work.push_back({Next, Bytes});
      } else if (isa<StoreInst>(Next) && U.getOperandNo() == 0) {
        if (Slots.contains(Next->getOperand(1)))
          Work.push_back({Next->getOperand(1), Bytes, /*IsHeld=*/true});
        else
          Escape();
      } else if (isa<ReturnInst>(Next)) {
        Returned.Unknown |= !Base;
        if (Base)
          Returned.Known.push_back({Base, Bytes});
      } else if (Call && Call->isArgOperand(&U)) {
        ArgumentEffect Effect = EffectOf(*Call).argument(U.getOperandNo());
        if (Effect.Escapes && !Call->isByValArgument(U.getOperandNo()))
          Escape();
        if (Effect.IsReturned)
          Work.push_back({Call, ByteRange()});
      } else if (!isa<LoadInst, StoreInst, ICmpInst>(Next) &&
                 !(isa<AtomicRMWInst, AtomicCmpXchgInst>(Next) &&
                   U.getOperandNo() == 0)) {
        Escape();
      }
    }
  }
}

} // namespace lstrace

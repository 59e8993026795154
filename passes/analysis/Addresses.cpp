#include "analysis/Addresses.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace lstrace {

void LinearSum::add(const GEPOperator &Step, const DataLayout &Layout) {
  for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step);
       ++Index) {
    auto *Number = dyn_cast<ConstantInt>(Index.getOperand());
    if (StructType *Record = Index.getStructTypeOrNull()) {
      Constant += int64_t(Layout.getStructLayout(Record)->getElementOffset(
          Number->getZExtValue()));
      continue;
    }
    auto Stride =
        int64_t(Index.getSequentialElementStride(Layout).getFixedValue());
    if (Number)
      Constant += int64_t(uint64_t(Number->getSExtValue()) * Stride);
    else if (Stride)
      Terms.push_back({Index.getOperand(), Stride});
  }
}

LinearSum LinearSum::takeMultiples(int64_t Stride) {
  assert(Stride > 0 && "an element has a size");
  LinearSum Count = {divideFloorSigned(Constant, Stride)};
  Constant -= Count.Constant * Stride;
  erase_if(Terms, [&](Term Each) {
    if (Each.Scale % Stride)
      return false;
    Count.Terms.push_back({Each.Value, Each.Scale / Stride});
    return true;
  });
  return Count;
}

/// What `annotate` puts around each use of a member.
static Value *withoutAnnotations(Value *Pointer) {
  using namespace PatternMatch;
  while (match(Pointer, m_Intrinsic<Intrinsic::ptr_annotation>()))
    Pointer = cast<CallInst>(Pointer)->getArgOperand(0);
  return Pointer;
}

Address::Address(Value *Pointer, const DataLayout &Layout)
    : Pointer(Pointer), Base(withoutAnnotations(Pointer)) {
  while (auto *Step = dyn_cast<GEPOperator>(Base)) {
    Steps.insert(Steps.begin(), Step);
    Base = withoutAnnotations(Step->getPointerOperand());
  }
  for (const GEPOperator *Step : Steps)
    Offset.add(*Step, Layout);
}

Address Address::from(size_t First, const DataLayout &Layout) const {
  Address Rest = *this;
  Rest.Base = Steps[First]->getPointerOperand();
  Rest.Steps.erase(Rest.Steps.begin(), Rest.Steps.begin() + First);
  Rest.Offset = {};
  for (const GEPOperator *Step : Rest.Steps)
    Rest.Offset.add(*Step, Layout);
  return Rest;
}

static bool isTyped(const GEPOperator *Step) {
  return Step->getNumIndices() > 1;
}

bool Address::hasTypedStep() const { return any_of(Steps, isTyped); }

bool Address::entersVirtualBase() const {
  // The offset lies before the start of the vtable.
  return any_of(Offset.Terms, [](LinearSum::Term Term) {
    using namespace PatternMatch;
    Value *Offset = Term.Value;
    // A base of the virtual base is a constant further on.
    if (match(Offset, m_Add(m_Value(), m_ConstantInt())))
      Offset = cast<Instruction>(Offset)->getOperand(0);
    auto *Load = dyn_cast<LoadInst>(Offset);
    if (!Load || Term.Scale != 1 || !Load->getType()->isIntegerTy(64))
      return false;
    auto *Slot = dyn_cast<GEPOperator>(Load->getPointerOperand());
    return Slot && Slot->getSourceElementType()->isIntegerTy(8) &&
           Address(Slot, Load->getDataLayout()).Offset.Constant < 0;
  });
}

Value *writtenPointer(const Instruction &I) {
  if (isa<StoreInst>(I))
    return I.getOperand(1);
  return isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(I)
             ? I.getOperand(0)
             : nullptr;
}

static unsigned membersNamed(const Address &Where) {
  return count_if(Where.Steps, [](const GEPOperator *Step) {
    return isTyped(Step) && Step->getSourceElementType()->isStructTy();
  });
}

/// Signed arithmetic is marked as never wrapping.
static bool looksUnsigned(const Value &Stored) {
  if (const auto *Sum = dyn_cast<OverflowingBinaryOperator>(&Stored))
    return !Sum->hasNoSignedWrap() && !isa<TruncInst>(Sum);
  const auto *Made = dyn_cast<Instruction>(&Stored);
  return Made &&
         is_contained({unsigned(Instruction::ZExt), unsigned(Instruction::LShr),
                       unsigned(Instruction::UDiv), unsigned(Instruction::URem),
                       unsigned(Instruction::FPToUI)},
                      Made->getOpcode());
}

Access Access::of(const Instruction &Write) {
  using namespace PatternMatch;
  assert(writtenPointer(Write) && "it is no write");
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Write)) {
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    return {.Size = Length ? Length->getZExtValue() : 0,
            .Members = membersNamed(
                Address(Bulk->getRawDest(), Write.getDataLayout()))};
  }
  Value *Stored = Write.getOperand(isa<StoreInst>(Write) ? 0 : 1);
  Type *Scalar = Stored->getType();
  Access Result = {
      .Size = Write.getDataLayout().getTypeStoreSize(Scalar).getFixedValue(),
      .Scalar = Scalar->isAggregateType() ? nullptr : Scalar,
      .LooksUnsigned = looksUnsigned(*Stored)};
  // Clang clears a bit-field in the unit that it loaded from this very pointer.
  // The user's own `x = x & mask | bits` has no bit-field there to match.
  const APInt *Kept;
  auto Cleared = m_And(m_Load(m_Specific(Write.getOperand(1))), m_APInt(Kept));
  if (match(Stored, m_CombineOr(m_Or(Cleared, m_Value()), Cleared)))
    (~*Kept).isShiftedMask(Result.FirstBit, Result.Bits);
  return Result;
}

Access Access::ofObject(const Address &Where, const DataLayout &Layout) {
  Access Result = {.Members = membersNamed(Where), .IsObject = true};
  if (!Where.Steps.empty())
    Result.Size =
        Layout.getTypeAllocSize(Where.Steps.back()->getResultElementType());
  return Result;
}

} // namespace lstrace

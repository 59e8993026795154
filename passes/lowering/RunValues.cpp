#include "lowering/RunValues.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using lstrace::format::FieldEncoding;

namespace lstrace {

/// Goes one step towards the value that `Field` is a constant away from.
static bool peel(Operand &Field, const DataLayout &Layout) {
  using namespace PatternMatch;
  // So that the distance of two addends fits a format::Field.
  constexpr unsigned AddendBits = 30;
  Value *Inner = nullptr;
  const APInt *Constant = nullptr;
  APInt Step(64, 0);
  if (Field.Base->getType()->isPointerTy()) {
    auto *Address = dyn_cast<GEPOperator>(Field.Base);
    if (!Address || !Address->accumulateConstantOffset(Layout, Step))
      return false;
    Inner = Address->getPointerOperand();
  } else if (match(Field.Base, m_AddLike(m_Value(Inner), m_APInt(Constant)))) {
    Step = Constant->sext(64);
  } else if (match(Field.Base, m_PtrToInt(m_Value(Inner)))) {
    if (Inner->getType()->getPointerAddressSpace() != 0)
      return false;
  } else if (Field.isWide() ||
             !match(Field.Base, m_CombineOr(m_Trunc(m_Value(Inner)),
                                            m_ZExtOrSExt(m_Value(Inner)))) ||
             !(Inner->getType()->isIntegerTy(32) ||
               Inner->getType()->isIntegerTy(64))) {
    return false;
  }
  Step += Field.Addend;
  if (!Step.isSignedIntN(AddendBits))
    return false;
  Field.Base = Inner;
  Field.Addend = Step.getSExtValue();
  return true;
}

/// Looks through what the reader can do for itself.
static Operand simplify(Value *V, const DataLayout &Layout) {
  while (isa<FreezeInst, ZExtInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  if (isa<ConstantInt, ConstantPointerNull, UndefValue>(V))
    return {FieldEncoding::Constant, V, V};
  unsigned Bits =
      V->getType()->isPointerTy() ? 64 : V->getType()->getIntegerBitWidth();
  FieldEncoding Encoding =
      Bits <= 32 ? FieldEncoding::Unsigned32 : FieldEncoding::Word64;
  if (auto *Extended = dyn_cast<SExtInst>(V);
      Extended && Bits == 64 && Extended->getSrcTy()->isIntegerTy(32)) {
    Encoding = FieldEncoding::Signed32;
    V = Extended->getOperand(0);
  }
  Operand Field = {Encoding, V, V};
  // The reader's sums wrap at these widths alone. In unreachable code, a value
  // may be its own operand.
  constexpr unsigned MostSteps = 16;
  if (Bits == 32 || Bits == 64)
    for (unsigned Step = 0; Step < MostSteps && peel(Field, Layout);)
      ++Step;
  return Field;
}

SmallVector<Operand, 4> fieldsOf(const Marker &M) {
  const DataLayout &Layout = M.Call->getDataLayout();
  SmallVector<Value *> Values = M.operands();
  // Of a captured value's operands, the size is a field.
  if (M.Form == ValueForm::Exception) {
    Values.erase(Values.begin());
    Values.front() = ConstantInt::getFalse(M.Call->getContext());
  } else if (M.Form == ValueForm::Memory || M.Form == ValueForm::Reference) {
    Values.erase(Values.begin() + 2);
    Values.erase(Values.begin());
  }
  SmallVector<Operand, 4> Fields;
  for (Value *V : Values)
    Fields.push_back(simplify(V, Layout));
  return Fields;
}

static auto sharesBaseWith(const Operand &Field) {
  return [&Field](const Operand &Held) { return Held.Base == Field.Base; };
}

void RunValues::add(const Marker &M) {
  for (const Operand &Field : fieldsOf(M))
    add(Field);
}

void RunValues::add(const Operand &Field) {
  if (Field.isConstant() || any_of(Wide, sharesBaseWith(Field)))
    return;
  if (Field.isWide()) {
    erase_if(Narrow, sharesBaseWith(Field));
    Wide.push_back(Field);
  } else if (none_of(Narrow, sharesBaseWith(Field))) {
    Narrow.push_back(Field);
  }
}

format::Field RunValues::describe(const Operand &Field, uint32_t Start) const {
  if (Field.isConstant()) {
    const auto *Number = dyn_cast<ConstantInt>(Field.Source);
    return {Field.Encoding, Number ? Number->getZExtValue() : 0};
  }
  for (const Operand &Held : concat<const Operand>(Wide, Narrow)) {
    if (Held.Base == Field.Base)
      return format::Field::at(Field.Encoding, Start,
                               int32_t(Field.Addend - Held.Addend));
    Start += Held.size();
  }
  llvm_unreachable("the field was not added");
}

} // namespace lstrace

// The vector is put in a temporary, with its label. Each lane that the mask
// enables then has its labels copied between the temporary and its own address.
#include "flow/MaskedAccesses.h"

#include "CalleeName.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {
namespace {

/// An operand's index. One below 0 counts from the end, since LLVM's releases
/// differ in whether an alignment comes before the mask.
using Operand = int8_t;
constexpr Operand None = INT8_MAX;

struct MaskedAccess {
  StringLiteral Prefix;
  /// One pointer, or a vector of them.
  Operand Address;
  Operand Mask;
  /// What is stored; or what a load leaves in the lanes that are not enabled.
  Operand Vector;
  /// A vector of indices, which the last operand scales.
  Operand Indices = None;
  /// The enabled lanes lie next to each other in memory.
  bool IsPacked = false;
};

constexpr MaskedAccess Accesses[] = {
    {"llvm.masked.load.", 0, -2, -1},
    {"llvm.masked.gather.", 0, -2, -1},
    {"llvm.masked.expandload.", 0, 1, 2, None, true},
    {"llvm.masked.store.", 1, -1, 0},
    {"llvm.masked.scatter.", 1, -1, 0},
    {"llvm.masked.compressstore.", 1, 2, 0, None, true},
    {"llvm.x86.avx.maskload.", 0, 1, None},
    {"llvm.x86.avx2.maskload.", 0, 1, None},
    {"llvm.x86.avx.maskstore.", 0, 1, 2},
    {"llvm.x86.avx2.maskstore.", 0, 1, 2},
    {"llvm.x86.sse2.maskmov.dqu", 2, 1, 0},
    {"llvm.x86.avx2.gather.", 1, 3, 0, 2},
    {"llvm.x86.avx512.mask.gather", 1, 3, 0, 2},
    {"llvm.x86.avx512.mask.scatter", 0, 1, 3, 2},
};

Value *operandOf(CallBase &Call, Operand Which) {
  if (Which == None)
    return nullptr;
  return Call.getArgOperand(Which < 0 ? Call.arg_size() + Which : Which);
}

unsigned lanesOf(const Value &Vector) {
  return cast<FixedVectorType>(Vector.getType())->getNumElements();
}

/// A mask's lane is a truth, or a number whose sign bit is that.
Value *isEnabled(IRBuilderBase &Builder, Value *Mask, unsigned Lane) {
  Value *Bits = Builder.CreateExtractElement(Mask, Lane);
  return Builder.CreateIsNeg(Builder.CreateBitCast(
      Bits, Builder.getIntNTy(Bits->getType()->getScalarSizeInBits())));
}

} // namespace

void followMaskedAccess(CallBase &Call, Registers &Values) {
  const MaskedAccess *Access = find_if(Accesses, [&](const MaskedAccess &Each) {
    return calleeName(Call).starts_with(Each.Prefix);
  });
  if (Access == std::end(Accesses))
    return;
  bool IsStore = Call.getType()->isVoidTy();
  Value *Given = operandOf(Call, Access->Vector);
  Value *Vector = IsStore ? Given : &Call;
  if (!isa<FixedVectorType>(Vector->getType()) ||
      Values.bitsOf(Vector->getType()) > 8 * format::NodeBytes)
    return;
  unsigned Bits = Values.bitsOf(Vector->getType());
  unsigned LaneSize = Bits / 8 / lanesOf(*Vector);

  IRBuilder<> Builder(Call.getNextNode());
  Value *Temporary = IRBuilder<>(&Call.getFunction()->getEntryBlock().front())
                         .CreateAlloca(Vector->getType());
  unsanitized(Builder.CreateStore(Vector, Temporary));
  Value *Constant = Builder.getInt64(format::ConstantLabel);
  emitLabelStore(Builder, Temporary, Bits,
                 Given ? Values.labelOf(Builder, Given) : Constant);

  Value *Base = operandOf(Call, Access->Address);
  Value *Indices = operandOf(Call, Access->Indices);
  Value *Offset = Builder.getInt64(0);
  for (unsigned Lane = 0;
       Lane < std::min(lanesOf(*Vector), lanesOf(Indices ? *Indices : *Vector));
       ++Lane) {
    Value *Size = Builder.CreateSelect(
        isEnabled(Builder, operandOf(Call, Access->Mask), Lane),
        Builder.getInt64(LaneSize), Builder.getInt64(0));
    if (Indices)
      Offset = Builder.CreateMul(
          Builder.CreateSExt(Builder.CreateExtractElement(Indices, Lane),
                             Builder.getInt64Ty()),
          Builder.CreateZExt(operandOf(Call, -1), Builder.getInt64Ty()));
    Value *Memory = Builder.CreateFreeze(
        Base->getType()->isVectorTy() ? Builder.CreateExtractElement(Base, Lane)
                                      : Builder.CreatePtrAdd(Base, Offset));
    Value *Own =
        Builder.CreatePtrAdd(Temporary, Builder.getInt64(Lane * LaneSize));
    emitFlowHook(
        Builder, LSTRACE_DECLARED(flow_copy),
        {IsStore ? Memory : Own, IsStore ? Own : Memory, Constant, Size});
    Offset = Builder.CreateAdd(
        Offset, Access->IsPacked ? Size : Builder.getInt64(LaneSize));
  }
  if (!IsStore)
    Values.define(
        Call, Sources::of(emitLabelLoad(Builder, Call, Temporary, Bits), Bits));
}

} // namespace lstrace

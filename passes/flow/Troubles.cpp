#include "flow/Troubles.h"

#include "format/Evidence.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using lstrace::format::Trouble;

namespace lstrace {

/// The value's data sources, in the two words that the hooks take.
static std::array<Value *, 2> encodeData(IRBuilderBase &Builder,
                                         const Sources &From) {
  auto Data = to_vector(make_filter_range(From.All, [](const Source &Each) {
    return Each.Role == SourceRole::Data;
  }));
  std::array<Value *, 2> Words = {Builder.getInt64(0), Builder.getInt64(0)};
  if (!Data.empty())
    Words[0] = encode(Builder, Data.front());
  if (Data.size() > 1)
    Words[1] = encode(Builder, *joinRole(Builder, ArrayRef(Data).drop_front(),
                                         SourceRole::Data));
  return Words;
}

static unsigned lineOf(const Instruction &I) {
  return I.getDebugLoc() ? I.getDebugLoc().getLine() : 0;
}

/// A call's step has the sources of `this`, so its members need only a line.
static bool isMemberOfThis(const Value &Object) {
  return Object.getName().rtrim("0123456789") == "this";
}

static void noteAccess(Instruction &Access, Value *Pointer, Registers &Values) {
  const Value *Object = Pointer->stripInBoundsConstantOffsets();
  if (isa<AllocaInst, Constant, Argument>(Object) ||
      Pointer->getType()->getPointerAddressSpace() != 0)
    return;
  Sources From = isMemberOfThis(*Object) ? Sources() : Values.of(Pointer);
  IRBuilder<> Builder(&Access);
  auto [First, Second] = encodeData(Builder, From);
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_access),
               {Pointer, Builder.getInt32(lineOf(Access)), First, Second});
}

static void emitTrouble(IRBuilderBase &Builder, Value *Unless, Trouble Kind,
                        unsigned Line, const Sources &From) {
  auto [First, Second] = encodeData(Builder, From);
  emitHook(Builder, LSTRACE_DECLARED(flow_trouble),
           {Builder.CreateZExt(Unless, Builder.getInt64Ty()),
            Builder.getInt32(uint32_t(Kind)), Builder.getInt32(Line), First,
            Second});
}

static void noteDivision(Instruction &Division, Registers &Values) {
  Value *Divisor = Division.getOperand(1);
  if (isa<Constant>(Divisor) || !Divisor->getType()->isIntegerTy() ||
      Divisor->getType()->getIntegerBitWidth() > 64)
    return;
  const Sources &From = Values.of(Divisor);
  IRBuilder<> Builder(&Division);
  Value *Unless = Divisor;
  if (is_contained({Instruction::SDiv, Instruction::SRem},
                   Division.getOpcode())) {
    unsigned Bits = Divisor->getType()->getIntegerBitWidth();
    Value *IsLeast = Builder.CreateICmpEQ(
        Division.getOperand(0), Builder.getInt(APInt::getSignedMinValue(Bits)));
    Value *Negates =
        Builder.CreateICmpEQ(Divisor, Builder.getInt(APInt::getAllOnes(Bits)));
    Unless = Builder.CreateSelect(Builder.CreateAnd(IsLeast, Negates),
                                  Builder.getIntN(Bits, 0), Divisor);
  }
  emitTrouble(Builder, Unless, Trouble::BadDivision, lineOf(Division), From);
}

/// What the nearest test before the block has tested, or null.
static Value *nearestTestOf(const BasicBlock &Block) {
  for (const BasicBlock *Above = Block.getUniquePredecessor(); Above;
       Above = Above->getUniquePredecessor())
    if (Value *Tested = Branches::conditionOf(*Above))
      return Tested;
  return nullptr;
}

static void noteRefusal(CallBase &Call, Registers &Values) {
  if (Value *Tested = nearestTestOf(*Call.getParent())) {
    const Sources &From = Values.of(Tested);
    IRBuilder<> Builder(&Call);
    emitTrouble(Builder, Builder.getFalse(), Trouble::Refusal, 0, From);
  }
}

void noteTrouble(Instruction &I, Registers &Values, bool IsSelected) {
  if (!IsSelected) {
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->doesNotReturn())
      noteRefusal(*Call, Values);
  } else if (Value *Pointer = getLoadStorePointerOperand(&I)) {
    noteAccess(I, Pointer, Values);
  } else if (I.isIntDivRem()) {
    noteDivision(I, Values);
  }
}

} // namespace lstrace

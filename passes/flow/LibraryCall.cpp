#include "flow/LibraryCall.h"

#include "flow/UnknownCalls.h"

using namespace llvm;

namespace lstrace {

LibraryCall::LibraryCall(CallBase &Call, Instruction &Next, Registers &Values,
                         CallFlow &Calls, unsigned Unit)
    : Call(Call), Values(Values), Before(&Call), After(&Next), Unit(Unit),
      Calls(Calls) {
  After.SetCurrentDebugLocation(Call.getDebugLoc());
}

Value *LibraryCall::label(int Index) {
  return Values.dataLabelOf(Before, (*this)[Index]);
}

unsigned LibraryCall::width(int Index) const {
  return Values.bitsOf((*this)[Index]->getType()) / 8;
}

Value *LibraryCall::origin() {
  if (!Origin)
    Origin = emitOrigin(Before, Call, /*IsKnown=*/true);
  return Origin;
}

Value *LibraryCall::convert(IRBuilderBase &Builder, Operand Given,
                            Type *Wanted) {
  Value *Known = Given.Given ? Given.Given : Builder.getInt64(Given.Number);
  return Known->getType()->isIntegerTy() && Wanted->isIntegerTy()
             ? Builder.CreateSExtOrTrunc(Known, Wanted)
             : Builder.CreateBitOrPointerCast(Known, Wanted);
}

SmallVector<Value *> LibraryCall::convert(IRBuilderBase &Builder, Hook Callee,
                                          ArrayRef<Operand> Operands) {
  SmallVector<Value *> Arguments;
  for (auto [Given, Wanted] :
       zip_equal(Operands, Callee.Type(Call.getContext())->params()))
    Arguments.push_back(convert(Builder, Given, Wanted));
  return Arguments;
}

Value *LibraryCall::times(Operand Left, Operand Right) {
  Value *First = word(Left);
  return After.CreateMul(First, word(Right));
}

Value *LibraryCall::plus(Operand Left, Operand Right) {
  Value *First = word(Left);
  return After.CreateAdd(First, word(Right));
}

Value *LibraryCall::least(Operand Left, Operand Right) {
  Value *First = word(Left);
  return After.CreateBinaryIntrinsic(Intrinsic::smin, First, word(Right));
}

Value *LibraryCall::distance(Value *From, Value *To) {
  Value *End = word(To);
  return After.CreateSub(End, word(From));
}

Value *LibraryCall::field(Value *Pointer, unsigned Offset) {
  return unsanitized(After.CreateLoad(
      After.getPtrTy(), After.CreatePtrAdd(Pointer, After.getInt64(Offset))));
}

CallInst *LibraryCall::before(Hook Callee, ArrayRef<Operand> Operands,
                              Reads Reach) {
  return emitFlowHook(Before, Callee, convert(Before, Callee, Operands), Reach);
}

CallInst *LibraryCall::after(Hook Callee, ArrayRef<Operand> Operands,
                             Reads Reach) {
  return emitFlowHook(After, Callee, convert(After, Callee, Operands), Reach);
}

void LibraryCall::afterFormat(Hook Callee, ArrayRef<Operand> Operands) {
  bool IsVariadic = Call.getFunctionType()->isVarArg();
  int Named = Call.getFunctionType()->getNumParams();
  int Format = Named - (IsVariadic ? 1 : 2);
  SmallVector<Operand> All(Operands);
  All.append({(*this)[Format], label(Format)});
  if (IsVariadic) {
    All.append({Calls.listVariadics(After, Call), 0});
  } else {
    // The call uses up its list. This is room for any processor's.
    constexpr unsigned ListWords = 4;
    Value *Copy =
        IRBuilder<>(&Call.getFunction()->getEntryBlock().front())
            .CreateAlloca(ArrayType::get(After.getInt64Ty(), ListWords));
    unsanitized(Before.CreateIntrinsic(Intrinsic::vacopy, {Copy->getType()},
                                       {Copy, (*this)[Named - 1]}));
    All.append({0, Copy});
  }
  SmallVector<Value *> Arguments = convert(After, Callee, All);
  unsigned Fixed = Arguments.size();
  append_range(Arguments, drop_begin(Call.args(), Named));
  CallInst *Made = emitFlowHook(After, Callee, Arguments, Reads::Anything);
  for (unsigned Index = Named; Index < Call.arg_size(); ++Index)
    for (Attribute Each : Call.getAttributes().getParamAttrs(Index))
      Made->addParamAttr(Fixed + Index - Named, Each);
}

void LibraryCall::returns(Hook Callee, ArrayRef<Operand> Operands) {
  CallInst *Label = after(Callee, Operands);
  Label->setOnlyReadsMemory();
  returnsLabel(Label);
}

void LibraryCall::returnsLabel(Value *Label) {
  HasResult = true;
  Values.define(Call, Sources::of(Label, Values.bitsOf(Call.getType())));
}

void LibraryCall::returnsFrom(ArrayRef<int> Indices) {
  HasResult = true;
  Sources Joined;
  for (int Index : Indices)
    Joined.add(Values.of((*this)[Index]));
  Values.define(Call, Joined);
}

void LibraryCall::finish() {
  if (!HasResult && !Call.getType()->isVoidTy())
    returnsLabel(origin());
}

} // namespace lstrace

#include "captures/Rows.h"

#include "format/CaptureHooks.h"
#include "format/Packing.h"

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {

/// Elements are copied in whole steps, since a branch on a short length is
/// often mispredicted. The tokens that follow overwrite the excess.
static constexpr uint64_t VectorSize = 16, StepSize = 2 * VectorSize;
static constexpr uint64_t SmallestPage = 4096;
static_assert(StepSize <= MaxInlineRun);

RowWriter::RowWriter(RoutineBuilder &Builder, FormulaCompiler::Inputs From,
                     const ContainerDescription &Row, bool IsOutermost,
                     BasicBlock *Otherwise)
    : Builder(Builder), Shape(Row.Shape), IsOutermost(IsOutermost),
      Otherwise(Otherwise), Formulas(Builder, From, Row.First, Row.Count),
      First(Formulas.emit(Row.First)), Count(Formulas.emit(Row.Count)),
      Size(Builder.CreateMul(Count, Builder.getInt64(Shape.ElementSize))) {
  Builder.expect(Builder.CreateICmpULT(Count, Builder.getInt64(LargestToken)),
                 Otherwise);
  Builder.expect(Builder.CreateICmpULE(Size, field(offsetof(PackState, Limit))),
                 Otherwise);
  if (!IsOutermost)
    Builder.expect(
        Builder.CreateICmpULE(Size, field(offsetof(PackState, Budget))),
        Otherwise);
}

Value *RowWriter::field(uint64_t Offset) {
  return Builder.loadAt(Builder.getInt64Ty(), Builder.state(), Offset);
}

Value *RowWriter::readableFirst() {
  // The fill for unset memory makes a negative address.
  Builder.expect(Builder.CreateIsNotNeg(First), Otherwise);
  Value *Address = Builder.CreateSelect(
      Builder.CreateIsNull(Count),
      Builder.CreatePtrToInt(Builder.state(), First->getType()), First);
  Builder.expect(Builder.CreateICmpUGE(Address, Builder.getInt64(SmallestPage)),
                 Otherwise);
  return Address;
}

void RowWriter::charge() {
  Value *Before = IsOutermost
                      ? Builder.CreateMul(field(offsetof(PackState, Limit)),
                                          Builder.getInt64(BudgetFactor))
                      : field(offsetof(PackState, Budget));
  Builder.storeAt(Builder.CreateSub(Before, Size), Builder.state(),
                  offsetof(PackState, Budget));
}

void RowWriter::forEachStep(function_ref<void(Value *)> Emit) {
  Emit(Builder.getInt64(0));
  BasicBlock *Entry = Builder.GetInsertBlock();
  BasicBlock *Loop = Builder.newBlock(), *Exit = Builder.newBlock();
  Value *Step = Builder.getInt64(StepSize);
  Builder.CreateCondBr(Builder.CreateICmpULT(Step, Size), Loop, Exit);
  Builder.SetInsertPoint(Loop);
  PHINode *Offset = Builder.CreatePHI(Size->getType(), 2);
  Emit(Offset);
  Value *Next = Builder.CreateAdd(Offset, Step);
  Offset->addIncoming(Step, Entry);
  Offset->addIncoming(Next, Builder.GetInsertBlock());
  Builder.CreateCondBr(Builder.CreateICmpULT(Next, Size), Loop, Exit);
  Builder.SetInsertPoint(Exit);
}

static Value *loadVector(RoutineBuilder &Builder, Value *Base, Value *Step,
                         uint64_t Offset) {
  return Builder.loadAt(FixedVectorType::get(Builder.getInt8Ty(), VectorSize),
                        Builder.CreatePtrAdd(Base, Step), Offset,
                        /*IsVolatile=*/true);
}

/// Whether the word before the elements could be the size of a heap block that
/// is too small for them. The runtime then looks closer.
static Value *mayOverrunBlock(RoutineBuilder &Builder, Value *Elements,
                              Value *Size) {
  constexpr uint64_t Word = 8, SmallestBlock = 32;
  Value *InPage = Builder.CreateAnd(
      Builder.CreatePtrToInt(Elements, Size->getType()), SmallestPage - 1);
  // The page before may not be there.
  Value *Back = Builder.CreateBinaryIntrinsic(Intrinsic::umin, InPage,
                                              Builder.getInt64(Word));
  Value *Before = Builder.loadAt(
      Size->getType(), Builder.CreatePtrAdd(Elements, Builder.CreateNeg(Back)),
      0, /*IsVolatile=*/true);
  return Builder.CreateAnd(
      Builder.CreateICmpUGE(Before, Builder.getInt64(SmallestBlock)),
      Builder.CreateICmpULT(Before, Builder.offsetBy(Size, Word)));
}

void RowWriter::expectUnchanged(Value *Elements, Value *Copy) {
  BasicBlock *Check = Builder.newBlock(), *Done = Builder.newBlock();
  Builder.CreateCondBr(Builder.isSet(offsetof(PackState, MayRace)), Check,
                       Done);
  Builder.SetInsertPoint(Check);
  Builder.expect(Builder.CreateNot(mayOverrunBlock(Builder, Elements, Size)),
                 Otherwise);
  Builder.expect(Formulas.emitIsUnchanged(), Otherwise);
  forEachStep([&](Value *Step) {
    auto AreEqual = [&](uint64_t Offset) {
      Value *Again = loadVector(Builder, Elements, Step, Offset);
      return Builder.CreateICmpEQ(Again,
                                  loadVector(Builder, Copy, Step, Offset));
    };
    Value *InFirstHalf = AreEqual(0);
    Builder.expect(Builder.CreateAndReduce(
                       Builder.CreateAnd(InFirstHalf, AreEqual(VectorSize))),
                   Otherwise);
  });
  Builder.expect(Formulas.emitIsUnchanged(), Otherwise);
  Builder.CreateBr(Done);
  Builder.SetInsertPoint(Done);
}

Value *RowWriter::emitPlain(Value *At) {
  Value *End = Builder.CreatePtrAdd(At, Size);
  Builder.expect(Builder.hasRoom(End), Otherwise);
  Value *Address = readableFirst();
  // The excess must lie in the page of the row's last byte.
  Value *Last = Builder.offsetBy(Builder.CreateAdd(Address, Size), -1);
  Builder.expect(
      Builder.CreateICmpULT(Builder.CreateAnd(Last, SmallestPage - 1),
                            Builder.getInt64(SmallestPage - StepSize)),
      Otherwise);
  Value *Elements = Builder.CreateIntToPtr(Address, Builder.getPtrTy());
  Value *Copy = Builder.offsetBy(At, TokenSize);
  forEachStep([&](Value *Step) {
    for (uint64_t Offset : {uint64_t(0), VectorSize})
      Builder.storeAt(loadVector(Builder, Elements, Step, Offset),
                      Builder.CreatePtrAdd(Copy, Step), Offset);
  });
  if (ownsAndIsOutermost())
    expectUnchanged(Elements, Copy);
  if (!IsOutermost)
    charge();
  Builder.storeAt(
      Builder.CreateOr(Builder.CreateTrunc(Size, Builder.getInt16Ty()),
                       token(Tag::Flat, 0)),
      At, 0);
  Builder.storeAt(Builder.getInt16(token(Tag::Hidden, Shape.OwnSize)), End,
                  TokenSize);
  return Builder.offsetBy(End, 2 * TokenSize);
}

Value *RowWriter::emitEach(Value *At, llvm::Function &Routine) {
  Builder.expect(Builder.hasRoom(At), Otherwise);
  if (ownsAndIsOutermost()) {
    Value *MayRace = Builder.isSet(offsetof(PackState, MayRace));
    Builder.expect(
        Builder.CreateOr(Builder.CreateNot(MayRace),
                         Builder.isSet(offsetof(PackState, IsComparing))),
        Otherwise);
  }
  Value *Address = readableFirst();
  charge();
  Builder.storeAt(Builder.getInt16(token(Tag::Open, 0)), At, 0);
  Value *Opened = Builder.offsetBy(At, TokenSize);
  At = Builder.branch(
      Builder.CreateIsNull(Count), [&] { return Opened; },
      [&]() -> Value * {
        return Builder.CreateCall(
            &Routine, {Builder.state(), Opened,
                       Builder.CreateIntToPtr(Address, Builder.getPtrTy()),
                       Address, Count});
      });
  if (ownsAndIsOutermost())
    Builder.startAnewUnless(Formulas.emitIsUnchanged());
  return emitHook(
      Builder, LSTRACE_DECLARED(pack_close),
      {Builder.state(), At, Count, Builder.getInt64(Shape.OwnSize)});
}

} // namespace lstrace

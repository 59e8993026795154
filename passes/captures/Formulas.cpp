#include "captures/Formulas.h"

#include "format/CaptureHooks.h"

using namespace llvm;

namespace lstrace {

bool hasLoad(const Formula &Tested) {
  return Tested.Applied == Formula::Load || any_of(Tested.Operands, hasLoad);
}

FormulaCompiler::FormulaCompiler(RoutineBuilder &Builder, Inputs From,
                                 const Formula &First, const Formula &Second)
    : Builder(Builder), From(From) {
  readMembers(First);
  readMembers(Second);
}

void FormulaCompiler::readMembers(const Formula &Using) {
  for (const Formula &Operand : Using.Operands)
    readMembers(Operand);
  if (Using.Applied != Formula::Member)
    return;
  assert(Using.Size && Using.Size <= sizeof(uint64_t));
  Value *&Known = Members[{Using.Number, Using.Size}];
  if (!Known)
    Known = Builder.loadAt(Builder.getIntNTy(8 * Using.Size), From.Data,
                           Using.Number, /*IsVolatile=*/true);
}

Value *FormulaCompiler::emitIsUnchanged() {
  Value *Object = Builder.CreateIntToPtr(From.Address, Builder.getPtrTy());
  Value *Differing = Builder.getInt64(0);
  for (auto [Place, Before] : Members)
    Differing = Builder.CreateOr(
        Builder.CreateZExt(
            Builder.CreateXor(Before,
                              Builder.loadAt(Before->getType(), Object,
                                             Place.first, /*IsVolatile=*/true)),
            Builder.getInt64Ty()),
        Differing);
  return Builder.CreateIsNull(Differing);
}

Value *FormulaCompiler::emitTest(const Formula &Wanted) {
  if (Wanted.Applied != Formula::Less)
    return Builder.CreateIsNotNull(emit(Wanted));
  Value *Left = emit(Wanted.Operands[0]);
  return Builder.CreateICmpULT(Left, emit(Wanted.Operands[1]));
}

static Instruction::BinaryOps instructionFor(Formula::Operator Applied) {
  switch (Applied) {
  case Formula::Add:
    return Instruction::Add;
  case Formula::Subtract:
    return Instruction::Sub;
  case Formula::Multiply:
    return Instruction::Mul;
  case Formula::Divide:
    return Instruction::UDiv;
  case Formula::Remainder:
    return Instruction::URem;
  case Formula::And:
    return Instruction::And;
  case Formula::ShiftRight:
    return Instruction::LShr;
  default:
    llvm_unreachable("the operator does not take two numbers");
  }
}

Value *FormulaCompiler::emit(const Formula &Wanted) {
  auto Operand = [&](size_t Index) { return emit(Wanted.Operands[Index]); };
  switch (Wanted.Applied) {
  case Formula::Constant:
    return Builder.getInt64(Wanted.Number);
  case Formula::Member:
    return Builder.CreateZExt(Members[{Wanted.Number, Wanted.Size}],
                              Builder.getInt64Ty());
  case Formula::Address:
    return Builder.offsetBy(From.Address, Wanted.Number);
  case Formula::Slot:
    assert(From.Slot && "only a slot's own formulas may ask for it");
    return From.Slot;
  case Formula::Load:
    return emitHook(Builder, LSTRACE_DECLARED(pack_load),
                    {From.State, Operand(0), Builder.getInt64(Wanted.Size)});
  case Formula::Less:
    return Builder.CreateZExt(emitTest(Wanted), Builder.getInt64Ty());
  case Formula::Choose: {
    Value *Test = emitTest(Wanted.Operands[0]);
    if (hasLoad(Wanted))
      return Builder.branch(
          Test, [&] { return Operand(1); }, [&] { return Operand(2); });
    Value *IfTrue = Operand(1);
    return Builder.CreateSelect(Test, IfTrue, Operand(2));
  }
  default:
    Value *Left = Operand(0), *Right = Operand(1);
    if (Wanted.Applied == Formula::Divide ||
        Wanted.Applied == Formula::Remainder)
      Right = Builder.CreateSelect(Builder.CreateIsNull(Right),
                                   Builder.getInt64(1), Right);
    return Builder.CreateBinOp(instructionFor(Wanted.Applied), Left, Right);
  }
}

Function *locateRoutine(Module &M, const Formula &First, const Formula &Count) {
  Type *Word = Type::getInt64Ty(M.getContext());
  Type *Pointer = PointerType::getUnqual(M.getContext());
  // Both processors return a struct of two words as LLVM does: in registers.
  Function &F = sharedRoutine(
      M, "locate", identityOf(First) + identityOf(Count),
      FunctionType::get(StructType::get(Word, Word),
                        {Pointer, Pointer, Word, Word}, /*isVarArg=*/false));
  if (!F.empty())
    return &F;
  RoutineBuilder Builder(F);
  FormulaCompiler Compiler(Builder,
                           {F.getArg(0), F.getArg(1), F.getArg(2), F.getArg(3)},
                           First, Count);
  Value *Result = Builder.CreateInsertValue(PoisonValue::get(F.getReturnType()),
                                            Compiler.emit(First), 0);
  Builder.CreateRet(Builder.CreateInsertValue(Result, Compiler.emit(Count), 1));
  return &F;
}

} // namespace lstrace

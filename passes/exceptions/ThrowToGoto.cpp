#include "exceptions/ThrowToGoto.h"

#include "Traceable.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

extern "C" const char BeginThrowBitcode[], BeginThrowBitcodeEnd[];

namespace lstrace {

static constexpr StringLiteral BeginThrowName = "lstrace.begin_throw";
/// A landing pad gets the _Unwind_Exception that precedes the thrown object.
static constexpr int64_t UnwindHeaderSize = 32;

/// Links support/BeginThrow.cpp into `M`, once.
static Function &beginThrowIn(Module &M) {
  if (Function *Linked = M.getFunction(BeginThrowName))
    return *Linked;
  StringRef Bitcode(BeginThrowBitcode,
                    BeginThrowBitcodeEnd - BeginThrowBitcode);
  std::unique_ptr<Module> Support =
      cantFail(parseBitcodeFile({Bitcode, BeginThrowName}, M.getContext()));
  // The program's own settings hold, such as the size of wchar_t.
  while (!Support->named_metadata_empty())
    Support->eraseNamedMetadata(&*Support->named_metadata_begin());
  Support->setTargetTriple(M.getTargetTriple());
  Support->setDataLayout(M.getDataLayout());
  // It was compiled for the build's own processor.
  for (Function &Each : *Support) {
    for (StringRef Setting : {"target-cpu", "target-features", "tune-cpu"})
      Each.removeFnAttr(Setting);
    for (Instruction &I : instructions(Each))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->removeRetAttr(Attribute::ZExt);
  }
  Linker::linkModules(M, std::move(Support));
  Function &Linked = *M.getFunction(BeginThrowName);
  Linked.setLinkage(GlobalValue::InternalLinkage);
  return Linked;
}

/// The pad's catch types, up to any exception specification: the unwinder
/// enforces those.
static SmallVector<Constant *> catchTypes(const LandingPadInst &Pad) {
  SmallVector<Constant *> Types;
  for (unsigned I = 0; I < Pad.getNumClauses() && Pad.isCatch(I); ++I)
    Types.push_back(Pad.getClause(I));
  return Types;
}

StringRef gotoObstacle(const InvokeInst &Throw) {
  if (!isSupported(Triple(Throw.getModule()->getTargetTriple())) ||
      classifyEHPersonality(Throw.getFunction()->getPersonalityFn()) !=
          EHPersonality::GNU_CXX)
    return "the target's exception ABI is not supported";
  if (catchTypes(*Throw.getLandingPadInst()).empty())
    return "an exception specification lies on the way";
  return "";
}

/// Where the site keeps its match. A pointer's is not the same each time.
static Constant *createMemo(Module &M, const Value &TypeInfo) {
  StringRef Mangled = TypeInfo.getName();
  if (!Mangled.consume_front("_ZTI") || Mangled.starts_with("P") ||
      Mangled.starts_with("M") || Mangled == "Dn")
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  Type *Word = Type::getInt64Ty(M.getContext());
  return new GlobalVariable(M, Word, /*isConstant=*/false,
                            GlobalValue::PrivateLinkage,
                            ConstantInt::get(Word, 0), "lstrace.match");
}

static Value *emitBeginThrow(IRBuilder<> &Builder, InvokeInst &Throw,
                             ArrayRef<Constant *> Types) {
  Module &M = *Throw.getModule();
  auto *TableType = ArrayType::get(Builder.getPtrTy(), Types.size());
  auto *Table = new GlobalVariable(
      M, TableType, /*isConstant=*/true, GlobalValue::PrivateLinkage,
      ConstantArray::get(TableType, Types), "lstrace.catch_types");
  SmallVector<Value *> Arguments(Throw.args());
  Arguments.append({Table, Builder.getInt32(Types.size()),
                    createMemo(M, *Throw.getArgOperand(1))});
  return Builder.CreateCall(&beginThrowIn(M), Arguments, "clause");
}

/// What `Pad` would yield for `Object`, once the clause of that number matched.
static Value *emitPadValue(IRBuilder<> &Builder, const LandingPadInst &Pad,
                           Value *Object, Value *Clause) {
  Value *Selector = nullptr;
  for (auto [Index, Caught] : enumerate(catchTypes(Pad))) {
    Value *Id = Builder.CreateIntrinsic(Builder.getInt32Ty(),
                                        Intrinsic::eh_typeid_for, {Caught});
    if (Selector)
      Id = Builder.CreateSelect(
          Builder.CreateICmpEQ(Clause, Builder.getInt32(Index + 1)), Id,
          Selector);
    Selector = Id;
  }
  Value *Header =
      Builder.CreatePtrAdd(Object, Builder.getInt64(-UnwindHeaderSize));
  Value *Pair =
      Builder.CreateInsertValue(PoisonValue::get(Pad.getType()), Header, 0);
  return Builder.CreateInsertValue(Pair, Selector, 1);
}

/// Splits off the code after the landing pad of `Throw`, and lets `From` enter
/// it as the unwinder would, but with `PadValue`.
static BasicBlock *openLandingPad(InvokeInst &Throw, BasicBlock *From,
                                  Value *PadValue) {
  BasicBlock *Pad = Throw.getUnwindDest();
  BasicBlock *Body = Pad->splitBasicBlock(
      std::next(Pad->getLandingPadInst()->getIterator()), "landed");
  auto Merge = [&](Instruction &Unwound, Value *Jumped) {
    PHINode *Merged = PHINode::Create(Unwound.getType(), 2, "", Body->begin());
    Unwound.replaceAllUsesWith(Merged);
    Merged->addIncoming(&Unwound, Pad);
    Merged->addIncoming(Jumped, From);
  };
  for (PHINode &Phi : Pad->phis())
    Merge(Phi, Phi.getIncomingValueForBlock(Throw.getParent()));
  Merge(*Pad->getLandingPadInst(), PadValue);
  return Body;
}

void convertToGoto(InvokeInst &Throw) {
  BasicBlock *Before = Throw.getParent();
  BasicBlock *Unwind = Before->splitBasicBlock(&Throw, "real.throw");
  Before->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Before);
  Builder.SetCurrentDebugLocation(Throw.getDebugLoc());

  const LandingPadInst &Pad = *Throw.getLandingPadInst();
  Value *Clause = emitBeginThrow(Builder, Throw, catchTypes(Pad));
  Value *PadValue = emitPadValue(Builder, Pad, Throw.getArgOperand(0), Clause);
  Builder.CreateCondBr(
      Builder.CreateIsNotNull(Clause), openLandingPad(Throw, Before, PadValue),
      Unwind, MDBuilder(Throw.getContext()).createLikelyBranchWeights());
}

} // namespace lstrace

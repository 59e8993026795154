#include "captures/RoutineBuilder.h"

#include "format/CaptureHooks.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/MD5.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace lstrace {

Value *RoutineBuilder::offsetBy(Value *PointerOrNumber, uint64_t Offset) {
  if (!Offset)
    return PointerOrNumber;
  return PointerOrNumber->getType()->isPointerTy()
             ? CreatePtrAdd(PointerOrNumber, getInt64(Offset))
             : CreateAdd(PointerOrNumber, getInt64(Offset));
}

Value *RoutineBuilder::loadAt(Type *Loaded, Value *Base, uint64_t Offset,
                              bool IsVolatile) {
  return CreateAlignedLoad(Loaded, offsetBy(Base, Offset), Align(1),
                           IsVolatile);
}

void RoutineBuilder::storeAt(Value *Stored, Value *Base, uint64_t Offset) {
  CreateAlignedStore(Stored, offsetBy(Base, Offset), Align(1));
}

Value *RoutineBuilder::isSet(uint64_t Offset) {
  return CreateIsNotNull(loadAt(getInt8Ty(), state(), Offset));
}

Value *RoutineBuilder::hasRoom(Value *At) {
  return CreateICmpULE(
      At, loadAt(getPtrTy(), state(), offsetof(format::PackState, InlineEnd)));
}

void RoutineBuilder::expect(Value *Test, BasicBlock *Otherwise) {
  BasicBlock *Next = newBlock();
  CreateCondBr(Test, Next, Otherwise,
               MDBuilder(Context).createLikelyBranchWeights());
  SetInsertPoint(Next);
}

void RoutineBuilder::startAnewUnless(Value *Test) {
  BasicBlock *Failed = newBlock();
  expect(Test, Failed);
  IRBuilder<> Leaving(Failed);
  emitHook(Leaving, LSTRACE_DECLARED(pack_anew));
  Leaving.CreateUnreachable();
}

Value *RoutineBuilder::attempt(function_ref<Value *(BasicBlock *)> Quick,
                               Arm Otherwise) {
  BasicBlock *Other = newBlock(), *Join = newBlock();
  Value *First = Quick(Other);
  BasicBlock *FirstEnd = CreateBr(Join)->getParent();
  SetInsertPoint(Other);
  Value *Second = Otherwise();
  BasicBlock *SecondEnd = CreateBr(Join)->getParent();
  SetInsertPoint(Join);
  PHINode *Result = CreatePHI(First->getType(), 2);
  Result->addIncoming(First, FirstEnd);
  Result->addIncoming(Second, SecondEnd);
  return Result;
}

Value *RoutineBuilder::branch(Value *Test, Arm IfTrue, Arm IfFalse) {
  return attempt(
      [&](BasicBlock *Other) {
        BasicBlock *Next = newBlock();
        CreateCondBr(Test, Next, Other);
        SetInsertPoint(Next);
        return IfTrue();
      },
      IfFalse);
}

Function &sharedRoutine(Module &M, StringRef Role, StringRef Identity,
                        FunctionType *Type) {
  std::string Name =
      ("__lstrace_" + Role + "." +
       MD5::hash(arrayRefFromStringRef((LSTRACE_HOOK_PREFIX + Identity).str()))
           .digest())
          .str();
  if (Function *Known = M.getFunction(Name))
    return *Known;
  Function *F = Function::createWithDefaultAttr(
      Type, GlobalValue::LinkOnceODRLinkage, 0, Name, &M);
  F->setVisibility(GlobalValue::HiddenVisibility);
  F->setComdat(M.getOrInsertComdat(Name));
  F->setDoesNotThrow();
  for (Attribute::AttrKind Kind :
       {Attribute::DisableSanitizerInstrumentation,
        Attribute::NoSanitizeCoverage, Attribute::NoProfile})
    F->addFnAttr(Kind);
  // The copy that the linker keeps must run on every processor that the program
  // does. On AArch64, a program may keep its shadow call stack in x18.
  bool IsArm = Triple(M.getTargetTriple()).isAArch64();
  F->addFnAttr("target-cpu", IsArm ? "generic" : "x86-64");
  F->addFnAttr("target-features", IsArm ? "+neon,+reserve-x18" : "+sse2");
  return *F;
}

Constant *privateConstant(Module &M, Constant *Value) {
  auto *Global =
      new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                         GlobalValue::PrivateLinkage, Value, "lstrace.layout");
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Global;
}

Constant *maskConstant(Module &M, ArrayRef<uint8_t> Mask) {
  if (all_of(Mask, [](uint8_t Bits) { return Bits == UINT8_MAX; }))
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  return privateConstant(M, ConstantDataArray::get(M.getContext(), Mask));
}

Constant *structOfBytes(Module &M, StringRef Bytes,
                        ArrayRef<Constant *> Pointers) {
  LLVMContext &Context = M.getContext();
  SmallVector<Constant *> Fields;
  for (Constant *Each : Pointers)
    Fields.push_back(
        Each ? Each
             : ConstantPointerNull::get(PointerType::getUnqual(Context)));
  Fields.push_back(ConstantDataArray::getString(
      Context, Bytes.drop_front(Pointers.size() * sizeof(uint64_t)),
      /*AddNull=*/false));
  return ConstantStruct::getAnon(Fields);
}

} // namespace lstrace

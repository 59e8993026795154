#include "lowering/Machine.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace lstrace {

const Machine &Machine::of(const Module &M) {
  return Triple(M.getTargetTriple()).isAArch64() ? aarch64() : x86();
}

Value *rseqOffsetIn(IRBuilderBase &Builder, RunPlace Place) {
  return Builder.CreatePtrAdd(
      Place.Unit, Builder.getInt64(offsetof(format::Module, RseqOffset)));
}

CallInst *emitAssembly(IRBuilderBase &Builder, StringRef Text, unsigned Scratch,
                       ArrayRef<Value *> Inputs, StringRef PointerConstraint) {
  std::string Constraints;
  for (unsigned Index = 0; Index < Scratch; ++Index)
    Constraints += "=&r,";
  SmallVector<Type *> InputTypes;
  for (Value *Input : Inputs) {
    (Constraints +=
     Input->getType()->isPointerTy() ? PointerConstraint : "r") += ',';
    InputTypes.push_back(Input->getType());
  }
  Constraints += Inputs.empty() ? "~{cc},~{flags}" : "~{memory},~{cc},~{flags}";
  Type *Outputs = Builder.getInt64Ty();
  if (Scratch > 1)
    Outputs = StructType::get(Builder.getContext(),
                              SmallVector<Type *>(Scratch, Outputs));
  CallInst *Call = unsanitized(Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Outputs, InputTypes, false), Text,
                     Constraints, /*hasSideEffects=*/true),
      Inputs));
  Call->setDoesNotThrow();
  Call->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
  return Call;
}

bool staysArmed(const Module &M) {
  return M.getPICLevel() == PICLevel::NotPIC ||
         M.getPIELevel() != PIELevel::Default;
}

bool canAppendInline(const Module &M) {
  // With a larger code model, a cell's address takes registers too.
  return M.getCodeModel() < CodeModel::Medium;
}

// The large code model ignores `nonlazybind` unless the code is
// position-independent. An address in data is always bound at load time.
void bindHooksEagerly(Module &M) {
  if (M.getCodeModel() != CodeModel::Large)
    return;
  for (Function &Hook : M) {
    if (!Hook.getName().starts_with(LSTRACE_HOOK_PREFIX))
      continue;
    SmallVector<User *> Calls;
    copy_if(Hook.users(), std::back_inserter(Calls), IsaPred<CallBase>);
    if (Calls.empty())
      continue;
    auto *Address = new GlobalVariable(M, Hook.getType(), /*isConstant=*/false,
                                       GlobalValue::PrivateLinkage, &Hook,
                                       Hook.getName() + ".address");
    Address->setExternallyInitialized(true);
    for (User *Call : Calls) {
      IRBuilder<> Builder(cast<CallBase>(Call));
      cast<CallBase>(Call)->setCalledOperand(
          unsanitized(Builder.CreateLoad(Hook.getType(), Address)));
    }
  }
}

} // namespace lstrace

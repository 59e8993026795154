#include "HookCalls.h"

#include "CalleeName.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {

static constexpr StringLiteral SilentAttribute = "lstrace-silent";

Function *declareRuntimeFunction(Module &M, StringRef Name,
                                 FunctionType *Type) {
  Function *Callee = Function::Create(Type, Function::ExternalLinkage, Name, M);
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  Callee->addFnAttr(Attribute::NoCallback);
  Callee->addFnAttr(Attribute::NoFree);
  return Callee;
}

[[maybe_unused]] static bool fit(ArrayRef<Value *> Arguments,
                                 const FunctionType &Type) {
  return (Type.isVarArg() ? Arguments.size() >= Type.getNumParams()
                          : Arguments.size() == Type.getNumParams()) &&
         all_of(zip(Arguments, Type.params()), [](auto Pair) {
           return std::get<0>(Pair)->getType() == std::get<1>(Pair);
         });
}

CallInst *callRuntimeFunction(IRBuilderBase &Builder, Function &Callee,
                              ArrayRef<Value *> Arguments) {
  assert(fit(Arguments, *Callee.getFunctionType()) &&
         "the arguments are not those that are declared");
  CallInst *Call = Builder.CreateCall(&Callee, Arguments);
  // Free to the inliner, unless chargeForMarkers finds that a cost is safe.
  Call->addFnAttr(Attribute::get(Call->getContext(), "call-inline-cost", "0"));
  return unsanitized(Call);
}

static CallInst *callHook(IRBuilderBase &Builder, const Twine &Name,
                          FunctionType *Type, ArrayRef<Value *> Arguments) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  SmallString<64> FullName;
  (LSTRACE_HOOK_PREFIX + Name).toVector(FullName);
  Function *Callee = M.getFunction(FullName);
  if (!Callee) {
    Callee = declareRuntimeFunction(M, FullName, Type);
    // The lazy binder would overwrite registers that some hooks keep.
    Callee->addFnAttr(Attribute::NonLazyBind);
  }
  return callRuntimeFunction(Builder, *Callee, Arguments);
}

CallInst *emitHook(IRBuilderBase &Builder, Hook Callee,
                   ArrayRef<Value *> Arguments) {
  return callHook(Builder, Callee.Name, Callee.Type(Builder.getContext()),
                  Arguments);
}

CallInst *emitSilentHook(IRBuilderBase &Builder, Hook Callee,
                         ArrayRef<Value *> Arguments) {
  CallInst *Call = emitHook(Builder, Callee, Arguments);
  Call->getCalledFunction()->addFnAttr(SilentAttribute);
  Call->getCalledFunction()->setMemoryEffects(
      MemoryEffects::inaccessibleOrArgMemOnly() | MemoryEffects::readOnly());
  return Call;
}

/// The convention keeps every register but r11 and those of the result. So a
/// result stands for the others that the hook overwrites.
static CallInst *callKeepingHook(IRBuilderBase &Builder, const Twine &Name,
                                 Type *Overwritten, ArrayRef<Type *> Parameters,
                                 ArrayRef<Value *> Arguments) {
  CallInst *Call =
      callHook(Builder, Name,
               FunctionType::get(Overwritten, Parameters, /*isVarArg=*/false),
               Arguments);
  Call->setCallingConv(CallingConv::PreserveAll);
  Call->getCalledFunction()->setCallingConv(CallingConv::PreserveAll);
  Call->getCalledFunction()->setMemoryEffects(
      MemoryEffects::inaccessibleOrArgMemOnly());
  return Call;
}

void emitKeepingHook(IRBuilderBase &Builder, Hook Callee,
                     ArrayRef<Value *> Arguments) {
  callKeepingHook(Builder, Callee.Name, Builder.getInt64Ty(),
                  Callee.Type(Builder.getContext())->params(), Arguments);
}

CallInst *emitRunHook(IRBuilderBase &Builder, RunKind Kind, Value *Tracker,
                      Value *Cell, ArrayRef<Value *> Values) {
  assert(Values.size() <= format::maxRunValues(Kind) && "no such hook");
  assert(format::takesTracker(Kind) == (Tracker != nullptr));
  Type *Word = Builder.getInt64Ty();
  size_t Wide =
      count_if(Values, [&](Value *V) { return V->getType() == Word; });
  SmallVector<Value *> Arguments(Values);
  if (Tracker)
    Arguments.insert(Arguments.begin(), Tracker);
  while (Arguments.size() < format::CellArgument)
    Arguments.push_back(PoisonValue::get(Word));
  Arguments.insert(Arguments.begin() + format::CellArgument, Cell);
  SmallVector<Type *> Parameters;
  for (Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  Type *Overwritten = StructType::get(Word, Word);
  if (Kind == RunKind::Nodes)
    return callKeepingHook(Builder, "nodes_" + Twine(Wide), Overwritten,
                           Parameters, Arguments);
  StringRef Prefix = Kind == RunKind::Enter   ? "enter_"
                     : Kind == RunKind::Leave ? "leave_"
                     : Kind == RunKind::Timed ? "timed_"
                                              : "record_";
  return callKeepingHook(
      Builder, Prefix + Twine(Wide) + "_" + Twine(Values.size() - Wide),
      Overwritten, Parameters, Arguments);
}

bool isHook(const Instruction &I) {
  return calleeName(I).starts_with(LSTRACE_HOOK_PREFIX);
}

bool isSilentHook(const Instruction &I) {
  return isHook(I) && cast<CallBase>(I).hasFnAttr(SilentAttribute);
}

} // namespace lstrace

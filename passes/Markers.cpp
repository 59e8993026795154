#include "Markers.h"

#include "CalleeName.h"
#include "LLVMCompat.h"
#include "format/HookOffsets.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;

namespace lstrace {

static constexpr StringLiteral MarkerPrefix = "__lstrace_log_";
static constexpr StringLiteral EventNames[] = {
    "function_entry",  "lambda_entry",  "state_machine_entry",
    "return",          "unwind",        "local_store",
    "parameter_store", "scalar_change", "throw",
    "catch",           "suspend",       "resume",
    "destroy",         "change",        "changes",
    "alias",           "switch",        "land"};
static constexpr StringLiteral FormNames[] = {
    "", "_1", "_2", "_4", "_8", "_wide", "_memory", "_reference", "_type"};
static_assert(std::size(EventNames) == size_t(MarkerEvent::Land) + 1);
static_assert(std::size(FormNames) == size_t(ValueForm::TypeName) + 1);

std::optional<Marker> Marker::of(const Instruction &I) {
  StringRef Name = calleeName(I);
  if (!Name.consume_front(MarkerPrefix))
    return std::nullopt;
  for (auto [Event, EventName] : enumerate(EventNames)) {
    if (!Name.starts_with(EventName))
      continue;
    const auto *Form = find(FormNames, Name.drop_front(EventName.size()));
    if (Form != std::end(FormNames))
      return Marker{cast<CallInst>(const_cast<Instruction *>(&I)),
                    MarkerEvent(Event), ValueForm(Form - FormNames)};
  }
  return std::nullopt;
}

bool isHook(const Instruction &I) {
  return calleeName(I).starts_with(LSTRACE_HOOK_PREFIX);
}

static Function *declare(Module &M, StringRef Name, FunctionType *Type) {
  Function *Callee = Function::Create(Type, Function::ExternalLinkage, Name, M);
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  Callee->addFnAttr(Attribute::NoCallback);
  Callee->addFnAttr(Attribute::NoFree);
  return Callee;
}

/// Tracing must not change what is inlined, or which coroutines are elided.
static CallInst *freeToInline(CallInst *Call) {
  Call->addFnAttr(Attribute::get(Call->getContext(), "call-inline-cost", "0"));
  return unsanitized(Call);
}

static Function *declareMarker(Module &M, StringRef Name, MarkerEvent Event,
                               ValueForm Form, ArrayRef<Value *> Arguments) {
  // Indices and further words are variadic.
  size_t Fixed = Arguments.size();
  if (Form >= ValueForm::Width1 && Form <= ValueForm::Wide)
    Fixed = Marker::FirstOperand + 1;
  else if (Form == ValueForm::Memory || Form == ValueForm::Reference)
    Fixed = Marker::FirstOperand + 3;
  bool IsStore =
      Event == MarkerEvent::LocalStore || Event == MarkerEvent::ParameterStore;
  if (Form == ValueForm::None && IsStore)
    Fixed = Marker::FirstOperand;
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments.take_front(Fixed))
    Types.push_back(Argument->getType());
  Function *Callee =
      declare(M, Name,
              FunctionType::get(Type::getVoidTy(M.getContext()), Types,
                                IsStore || Form == ValueForm::Wide));
  // Merged markers would make the site a variable.
  Callee->addFnAttr(Attribute::NoMerge);
  setNoCapture(*Callee, 0);

  MemoryEffects Effects = MemoryEffects::inaccessibleOrArgMemOnly();
  if (Form == ValueForm::Memory || Form == ValueForm::Reference) {
    setNoCapture(*Callee, Marker::FirstOperand);
    Callee->addParamAttr(Marker::FirstOperand, Attribute::ReadOnly);
    Effects |= MemoryEffects::readOnly();
  }
  // These reach the watched variables through pointers that they were given
  // earlier.
  if (Event < MarkerEvent::Change || Event > MarkerEvent::Alias)
    Callee->setMemoryEffects(Effects);
  return Callee;
}

CallInst *emitMarker(IRBuilderBase &Builder, MarkerEvent Event, ValueForm Form,
                     Value *Tracker, Value *Site, ArrayRef<Value *> Operands) {
  SmallVector<Value *> Arguments = {Tracker, Site};
  append_range(Arguments, Operands);
  SmallString<64> Name(
      {MarkerPrefix, EventNames[size_t(Event)], FormNames[size_t(Form)]});
  Module &M = *Builder.GetInsertBlock()->getModule();
  Function *Callee = M.getFunction(Name);
  if (!Callee)
    Callee = declareMarker(M, Name, Event, Form, Arguments);
  return freeToInline(Builder.CreateCall(Callee, Arguments));
}

SmallVector<Value *> loadWords(IRBuilderBase &Builder, Value *Address,
                               uint64_t Size) {
  SmallVector<Value *> Words;
  for (uint64_t Offset = 0; Offset < Size; Offset += 8) {
    Value *Bytes = unsanitized(Builder.CreateAlignedLoad(
        Builder.getIntNTy(8 * std::min<uint64_t>(Size - Offset, 8)),
        Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Address, Offset),
        Align(1)));
    // Padding may be undefined.
    Words.push_back(
        Builder.CreateZExt(Builder.CreateFreeze(Bytes), Builder.getInt64Ty()));
  }
  return Words;
}

CallInst *emitHook(IRBuilderBase &Builder, const Twine &Name,
                   ArrayRef<Value *> Arguments, Type *Result) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  SmallString<64> FullName;
  (LSTRACE_HOOK_PREFIX + Name).toVector(FullName);
  Function *Callee = M.getFunction(FullName);
  if (!Callee) {
    SmallVector<Type *> Types;
    for (Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    Callee = declare(
        M, FullName,
        FunctionType::get(Result ? Result : Builder.getVoidTy(), Types, false));
    // The lazy binder would overwrite registers that some hooks keep.
    Callee->addFnAttr(Attribute::NonLazyBind);
  }
  return freeToInline(Builder.CreateCall(Callee, Arguments));
}

} // namespace lstrace

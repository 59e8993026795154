#include "Markers.h"

#include "CalleeName.h"
#include "LLVMCompat.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;
using lstrace::format::EventKind;

namespace lstrace {
namespace {

constexpr StringLiteral MarkerPrefix = "__lstrace_log_";

struct MarkerTraits {
  StringLiteral Symbol;
  std::optional<EventKind> Kind;
  unsigned Properties;
};

constexpr MarkerTraits Markers[] = {
#define LSTRACE_MARKER(Name, Symbol, Kind, Properties)                         \
  {Symbol, Kind, Properties},
#include "Markers.def"
};

struct FormTraits {
  ValueForm Form;
  StringLiteral Suffix;
  /// How many operands it always has.
  unsigned Operands;
  bool IsCaptured = false;
};

constexpr FormTraits Forms[] = {
    {ValueForm::None, "", 0},
    {ValueForm::Width1, "_1", 1},
    {ValueForm::Width2, "_2", 1},
    {ValueForm::Width4, "_4", 1},
    {ValueForm::Width8, "_8", 1},
    {ValueForm::Pointer, "_pointer", 1},
    {ValueForm::Wide, "_wide", 1},
    {ValueForm::Memory, "_memory", 3, /*IsCaptured=*/true},
    {ValueForm::Reference, "_reference", 3, /*IsCaptured=*/true},
    {ValueForm::Exception, "_type", 2, /*IsCaptured=*/true},
    {ValueForm::Appended, "_appended", 1, /*IsCaptured=*/true},
};

const FormTraits &traitsOf(ValueForm Form) {
  return *find_if(Forms,
                  [&](const FormTraits &Each) { return Each.Form == Form; });
}

const MarkerTraits &traitsOf(MarkerEvent Event) {
  return Markers[size_t(Event)];
}

Function *declareMarker(Module &M, StringRef Name, MarkerEvent Event,
                        ValueForm Form, ArrayRef<Value *> Arguments) {
  unsigned Properties = traitsOf(Event).Properties;
  bool HasMore = Properties & IsVariadic || Form == ValueForm::Wide;
  if (HasMore)
    Arguments =
        Arguments.take_front(Marker::FirstOperand + traitsOf(Form).Operands +
                             bool(Properties & UsesWatch));
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  Function *Callee = declareRuntimeFunction(
      M, Name,
      FunctionType::get(Type::getVoidTy(M.getContext()), Types, HasMore));
  // Merged markers would make the site a variable.
  Callee->addFnAttr(Attribute::NoMerge);
  setNoCapture(*Callee, 0);
  if (Properties & UsesWatch)
    setNoCapture(*Callee, Marker::FirstOperand);
  MemoryEffects Effects = MemoryEffects::inaccessibleOrArgMemOnly();
  if (traitsOf(Form).IsCaptured || Properties & UsesWatch)
    Effects |= MemoryEffects::readOnly();
  Callee->setMemoryEffects(Effects);
  return Callee;
}

/// The program's memory stays as it is, and nothing gets at it by way of a
/// marker. So constants fold as they do without one.
void describePointers(const Marker &New) {
  for (const Use &Argument : drop_begin(
           New.Call->args(), Marker::FirstOperand + New.has(UsesWatch))) {
    unsigned Index = Argument.getOperandNo();
    if (!Argument->getType()->isPointerTy())
      continue;
    // Where the address does not count, the optimizer may pass an equal copy.
    if (New.onlyRecords(Index) || New.has(UsesWatch))
      setCapturesAddressOnly(*New.Call, Index);
    else
      setNoCapture(*New.Call, Index);
    New.Call->addParamAttr(Index, New.onlyRecords(Index) ? Attribute::ReadNone
                                                         : Attribute::ReadOnly);
  }
}

} // namespace

std::optional<Marker> Marker::of(const Instruction &I) {
  static const auto ByName = [] {
    StringMap<std::pair<MarkerEvent, ValueForm>> All;
    for (auto [Event, Traits] : enumerate(Markers))
      for (const FormTraits &Each : Forms)
        All[(Traits.Symbol + Each.Suffix).str()] = {MarkerEvent(Event),
                                                    Each.Form};
    return All;
  }();
  StringRef Name = calleeName(I);
  if (!Name.consume_front(MarkerPrefix))
    return std::nullopt;
  auto Found = ByName.find(Name);
  if (Found == ByName.end())
    return std::nullopt;
  return Marker{cast<CallInst>(const_cast<Instruction *>(&I)),
                Found->second.first, Found->second.second};
}

std::optional<EventKind> kindOf(MarkerEvent Event) {
  return traitsOf(Event).Kind;
}

std::optional<EventKind> Marker::kind() const { return kindOf(Event); }

bool Marker::has(MarkerProperty Property) const {
  return traitsOf(Event).Properties & Property;
}

bool Marker::isCaptured() const { return traitsOf(Form).IsCaptured; }

bool Marker::onlyRecords(unsigned Argument) const {
  return !has(UsesWatch) &&
         Argument >=
             FirstOperand + (isCaptured() ? traitsOf(Form).Operands : 0);
}

CallInst *emitMarker(IRBuilderBase &Builder, MarkerEvent Event, ValueForm Form,
                     Value *Tracker, Value *Site, ArrayRef<Value *> Operands) {
  assert(Operands.size() >= traitsOf(Form).Operands && "the value is missing");
  SmallVector<Value *> Arguments = {Tracker, Site};
  append_range(Arguments, Operands);
  SmallString<64> Name(
      {MarkerPrefix, traitsOf(Event).Symbol, traitsOf(Form).Suffix});
  Module &M = *Builder.GetInsertBlock()->getModule();
  Function *Callee = M.getFunction(Name);
  if (!Callee)
    Callee = declareMarker(M, Name, Event, Form, Arguments);
  CallInst *Call = callRuntimeFunction(Builder, *Callee, Arguments);
  describePointers({Call, Event, Form});
  return Call;
}

CallInst *emitMarkerLike(IRBuilderBase &Builder, const Marker &Old,
                         MarkerEvent Event, ValueForm Form,
                         ArrayRef<Value *> Operands) {
  assert(kindOf(Event) == Old.kind() && "a site has one kind");
  CallInst *Call =
      emitMarker(Builder, Event, Form, Old.tracker(), Old.site(), Operands);
  if (Old.isAnnotated())
    Call->addFnAttr(Old.Call->getFnAttr(AnnotatedAttribute));
  return Call;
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

} // namespace lstrace

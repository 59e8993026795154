#include "transform/ValueProbes.h"

#include "types/DebugTypes.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using lstrace::format::EventKind;
using lstrace::format::Site;
using lstrace::format::TypeKind;

namespace lstrace {

const DIType *shownType(const Variable &Local) {
  return isReference(Local.type()) ? pointeeOf(Local.type()) : Local.type();
}

format::VariableId variableId(Tracker &Call, const Variable &Local) {
  SymbolTable &Symbols = Call.Symbols;
  return Symbols.variable({Symbols.string(Local.name()),
                           Symbols.type(shownType(Local)), Local.isParameter(),
                           Local.isReference(), Local.Info->getLine()});
}

Value *storageSize(Tracker &Call, const Variable &Local) {
  IRBuilder<> &Builder = Call.Builder;
  if (!Local.isVariableArray())
    return Builder.getInt64(isa<Argument>(Local.Storage)
                                ? dataSizeOf(Local.type())
                                : sizeOf(Local.type()));
  auto *Array = cast<AllocaInst>(Local.Storage);
  return Builder.CreateMul(
      Builder.CreateZExtOrTrunc(Array->getArraySize(), Builder.getInt64Ty()),
      Builder.getInt64(
          Array->getDataLayout().getTypeAllocSize(Array->getAllocatedType())));
}

static bool fitsMarker(const Value &Scalar, size_t Indices) {
  Type *Kind = Scalar.getType();
  uint64_t Bits =
      Kind->isPointerTy() ? 64 : Kind->getPrimitiveSizeInBits().getFixedValue();
  return Bits && divideCeil(Bits, 64) + Indices <= MaxMarkerFields;
}

static Operands fromScalar(IRBuilder<> &Builder, Value *Scalar) {
  Type *Kind = Scalar->getType();
  if (Kind == Builder.getPtrTy())
    return {ValueForm::Pointer, {Scalar}};
  Value *Bits =
      Kind->isPointerTy()
          ? Builder.CreatePtrToInt(Scalar, Builder.getInt64Ty())
          : Builder.CreateBitCast(
                Scalar, Builder.getIntNTy(Kind->getPrimitiveSizeInBits()));
  unsigned Width = Bits->getType()->getIntegerBitWidth();
  if (Width <= 64) {
    constexpr ValueForm ByLog[] = {ValueForm::Width1, ValueForm::Width2,
                                   ValueForm::Width4, ValueForm::Width8};
    unsigned Log = Log2_32_Ceil(divideCeil(Width, 8));
    return {ByLog[Log],
            {Builder.CreateZExt(Bits, Builder.getIntNTy(8 << Log))}};
  }
  Operands Wide = {ValueForm::Wide};
  for (unsigned Shift = 0; Shift < Width; Shift += 64)
    Wide.Values.push_back(Builder.CreateTrunc(Builder.CreateLShr(Bits, Shift),
                                              Builder.getInt64Ty()));
  return Wide;
}

namespace {
struct Memory {
  Value *Address;
  const DIType *Type;
  /// The program has used it, so it can be read.
  bool IsSure;
  /// Null for the type's size.
  Value *Size = nullptr;
};
} // namespace

/// Also sets the site's flags.
static Operands fromMemory(Tracker &Call, Memory Object, Site &Event,
                           size_t Indices = 0) {
  IRBuilder<> &Builder = Call.Builder;
  uint64_t Size = sizeOf(Object.Type);
  if (Call.Symbols[Event.Type].Kind == TypeKind::Opaque ||
      (!Size && !Object.Size) || (!Object.IsSure && isVolatile(Object.Type))) {
    Event.Flags |= format::SiteNotCopied;
    return {};
  }
  // One byte holds the fill too often by chance.
  if (Size != 1 || isAggregate(Object.Type) ||
      Call.Symbols[Event.Type].Kind == TypeKind::Bool)
    Event.Flags |= format::SiteMayBeUnset;
  Constant *Containers = Call.Symbols.containersOf(Event.Type).List;
  // A class with no members may have no memory of its own.
  if (Size == 1 && !dataSizeOf(Object.Type))
    return {ValueForm::Width1, {Builder.getInt8(0)}};
  if (Object.IsSure && Size && Containers->isNullValue() &&
      divideCeil(Size, 8) + Indices <= MaxMarkerFields)
    return {ValueForm::Wide, loadWords(Builder, Object.Address, Size)};
  return {Object.IsSure ? ValueForm::Memory : ValueForm::Reference,
          {Object.Address, Object.Size ? Object.Size : Builder.getInt64(Size),
           Containers}};
}

static Value *evaluate(IRBuilder<> &Builder, const LinearSum &Sum) {
  Value *Total = nullptr;
  for (LinearSum::Term Term : Sum.Terms) {
    Value *Part = Builder.CreateSExtOrTrunc(Term.Value, Builder.getInt64Ty());
    if (Term.Scale != 1)
      Part = Builder.CreateMul(Part, Builder.getInt64(Term.Scale));
    Total = Total ? Builder.CreateAdd(Total, Part) : Part;
  }
  Value *Constant = Builder.getInt64(Sum.Constant);
  return !Total         ? Constant
         : Sum.Constant ? Builder.CreateAdd(Total, Constant)
                        : Total;
}

static Site storeSite(Tracker &Call, const Variable &Local) {
  Site Event = Call.site(EventKind::Store);
  Event.Variable = variableId(Call, Local);
  Event.Path = Call.Symbols.string(Local.name());
  Event.Type = Call.Symbols.type(shownType(Local));
  return Event;
}

static MarkerEvent storeEvent(const Variable &Local) {
  return Local.isParameter() ? MarkerEvent::ParameterStore
                             : MarkerEvent::LocalStore;
}

static bool isText(const DIType *Type) {
  const DIType *Target = isPointer(Type) ? pointeeOf(Type) : nullptr;
  if (!stripped(Target) || stripped(Target)->getName() != "char" ||
      isVolatile(Target))
    return false;
  for (; Target != stripped(Target);
       Target = cast<DIDerivedType>(Target)->getBaseType())
    if (Target->getTag() == dwarf::DW_TAG_const_type)
      return true;
  return false;
}

/// A copy in memory, so that the original can stay in a register.
static Value *spill(Tracker &Call, Value *Scalar, uint64_t Size) {
  AllocaInst *Copy = Call.allocate(
      std::max<uint64_t>(
          Size, Call.F.getDataLayout().getTypeAllocSize(Scalar->getType())),
      "lstrace.value");
  unsanitized(Call.Builder.CreateAlignedStore(Scalar, Copy, Copy->getAlign()));
  return Copy;
}

void logParameter(Tracker &Call, const Variable &Parameter) {
  IRBuilder<> &Builder = Call.Builder;
  Site Event = storeSite(Call, Parameter);
  Event.Flags = format::SiteIsArgument;
  Event.File = Call.Symbols.file(Parameter.Info->getFile());
  Event.Line = Parameter.Info->getLine();

  const DIType *Type = Parameter.type();
  auto *Slot = dyn_cast<AllocaInst>(Parameter.Storage);
  Value *Scalar =
      Slot && !isAggregate(Type) &&
              Slot->getAllocatedType()->isSingleValueType()
          ? unsanitized(Builder.CreateLoad(Slot->getAllocatedType(), Slot))
          : nullptr;
  Operands Value;
  if (isReference(Type)) {
    Value =
        fromMemory(Call, {Scalar, pointeeOf(Type), /*IsSure=*/false}, Event);
  } else if (isText(Type)) {
    Event.Flags |= format::SiteHasText;
    Value = {ValueForm::Memory,
             {spill(Call, Scalar, 8), Builder.getInt64(8),
              Call.Symbols.textContainer()}};
  } else if (Scalar && fitsMarker(*Scalar, 0)) {
    Value = fromScalar(Builder, Scalar);
  } else {
    Value = fromMemory(Call, {Parameter.Storage, Type, /*IsSure=*/true}, Event);
  }
  Call.log(MarkerEvent::ParameterStore, Event, Value);
}

static Value *storedValue(IRBuilder<> &Builder, Instruction &Writer) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Writer))
    return buildAtomicRMWValue(Update->getOperation(), Builder, Update,
                               Update->getValOperand());
  return isa<StoreInst>(Writer) ? Writer.getOperand(0) : nullptr;
}

static Value *bitField(Tracker &Call, Value *Unit, const NamedWrite &Write,
                       format::TypeId Id) {
  while (Call.Symbols[Id].Kind == TypeKind::Wrapper ||
         Call.Symbols[Id].Kind == TypeKind::Enum)
    Id = Call.Symbols[Id].Element;
  TypeKind Kind = Call.Symbols[Id].Kind;
  IRBuilder<> &Builder = Call.Builder;
  // Its neighbours may be undefined.
  Value *Bits =
      Builder.CreateLShr(Builder.CreateFreeze(Unit), Write.What.FirstBit);
  if (Write.What.Bits)
    Bits = Builder.CreateTrunc(Bits, Builder.getIntNTy(Write.What.Bits));
  return Builder.CreateIntCast(
      Bits, Builder.getIntNTy(8 * sizeOf(Write.Target.Type)),
      Kind == TypeKind::Signed || Kind == TypeKind::Char);
}

void logWrite(Tracker &Call, const NamedWrite &Write, Instruction &Writer) {
  IRBuilder<> &Builder = Call.Builder;
  SymbolTable &Symbols = Call.Symbols;
  const Place &Target = Write.Target;
  const Variable &Root = *Target.Root;
  Site Event = storeSite(Call, Root);
  Value *Stored = storedValue(Builder, Writer);
  if (Write.bindsReference()) {
    Memory Referent = {Call.offsetBy(Stored, int64_t(Root.Offset)),
                       shownType(Root), /*IsSure=*/false};
    Operands Value = fromMemory(Call, Referent, Event);
    return Call.log(storeEvent(Root), Event, Value);
  }

  Event.Path = Symbols.string(Target.Path);
  Event.Type = Symbols.type(Target.Type);
  // What a pointer parameter points at is no parameter.
  bool IsRootItself =
      !Target.IsIndirect ||
      (Root.isReference() && !StringRef(Target.Path).contains('>'));
  if (!IsRootItself)
    Event.Variable = Symbols.variable(
        {Symbols.string(Target.Name), Symbols.type(Root.type()),
         /*IsParameter=*/false, /*IsIndirect=*/true});

  size_t Indices = Target.Indices.size();
  Operands Value;
  if (Target.IsBitField) {
    Value = fromScalar(Builder, bitField(Call, Stored, Write, Event.Type));
  } else if (Stored && Target.IsExact && !isAggregate(Target.Type) &&
             fitsMarker(*Stored, Indices)) {
    Value = fromScalar(Builder, Stored);
  } else {
    bool IsWholeArray = Root.isVariableArray() && Target.Type == Root.type();
    Memory Object = {
        Builder.CreatePtrAdd(Target.Base, evaluate(Builder, Target.Offset)),
        Target.Type,
        !Target.IsIndirect ||
            (Target.IsExact && !Writer.isVolatile() && !Writer.isAtomic()),
        IsWholeArray ? storageSize(Call, Root) : nullptr};
    Value = fromMemory(Call, Object, Event, Indices);
    if (Write.IsComplete)
      Event.Flags &= ~format::SiteMayBeUnset;
  }
  for (const LinearSum &Index : Target.Indices)
    Value.Values.push_back(evaluate(Builder, Index));
  Call.log(IsRootItself ? storeEvent(Root) : MarkerEvent::LocalStore, Event,
           Value);
}

void logReturn(Tracker &Call, ReturnInst &Return) {
  Site Event = Call.site(EventKind::Return);
  auto Signature = Call.F.getSubprogram()->getType()->getTypeArray();
  const DIType *Type = Signature.size() ? Signature[0] : nullptr;
  Value *Result = Return.getReturnValue();
  Operands Value;
  if (stripped(Type)) {
    Event.Type = Call.Symbols.type(isReference(Type) ? pointeeOf(Type) : Type);
    auto Returned = find_if(
        Call.F.args(), [](const Argument &A) { return A.hasStructRetAttr(); });
    if (isReference(Type))
      Value =
          fromMemory(Call, {Result, pointeeOf(Type), /*IsSure=*/false}, Event);
    else if (Returned != Call.F.arg_end())
      Value = fromMemory(Call, {Returned, Type, /*IsSure=*/true}, Event);
    else if (Result && !isAggregate(Type) && fitsMarker(*Result, 0))
      Value = fromScalar(Call.Builder, Result);
    else
      Value = fromMemory(
          Call,
          {spill(Call, Result ? Result : Call.Builder.getInt8(0), sizeOf(Type)),
           Type, /*IsSure=*/true},
          Event);
  }
  Call.log(MarkerEvent::Return, Event, Value);
}

} // namespace lstrace

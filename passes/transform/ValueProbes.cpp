#include "transform/ValueProbes.h"

#include "analysis/TypeQueries.h"
#include "flow/StepNotes.h"
#include "format/CaptureHooks.h"
#include "transform/LinkNotes.h"
#include "transform/PathSites.h"
#include "transform/ValueOperands.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using lstrace::format::EventKind;
using lstrace::format::Site;
using lstrace::format::TypeKind;

namespace lstrace {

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

/// `Bits` of `Unit` from `FirstBit` on, or all from there if `Bits` is 0.
static Value *bitField(Tracker &Call, Value *Unit, unsigned FirstBit,
                       unsigned Bits, format::TypeId Id) {
  uint64_t Size = Call.Symbols[Id].Size;
  while (Call.Symbols[Id].Kind == TypeKind::Wrapper ||
         Call.Symbols[Id].Kind == TypeKind::Enum)
    Id = Call.Symbols[Id].Element;
  TypeKind Kind = Call.Symbols[Id].Kind;
  IRBuilder<> &Builder = Call.Builder;
  // Its neighbours may be undefined.
  Value *Field = Builder.CreateLShr(Builder.CreateFreeze(Unit), FirstBit);
  if (Bits)
    Field = Builder.CreateTrunc(Field, Builder.getIntNTy(Bits));
  return Builder.CreateIntCast(Field, Builder.getIntNTy(8 * Size),
                               Kind == TypeKind::Signed ||
                                   Kind == TypeKind::Char);
}

/// The value of a binding of a bit-field, whose first byte is at `Pointer`.
static Value *loadBinding(Tracker &Call, const Variable &Local, Value *Pointer,
                          format::TypeId Id) {
  Value *Unit = unsanitized(Call.Builder.CreateAlignedLoad(
      Call.Builder.getIntNTy(alignTo(Local.FirstBit + Local.Bits, 8)), Pointer,
      Align(1)));
  return bitField(Call, Unit, Local.FirstBit, Local.Bits, Id);
}

/// The event shows `Size` bytes at `Pointer`.
static void log(Tracker &Call, const PathSite &Store, Operands Shown,
                Value *Pointer, Value *Size) {
  append_range(Shown.Values, Store.Fields);
  format::SiteId Id = Call.log(Store.Marker, Store.Event, Shown);
  if (!Call.NotesFlow || Store.Event.Flags & format::SiteNotCopied)
    return;
  IRBuilderBase::InsertPointGuard Back(Call.Builder);
  Call.Builder.SetInsertPoint(Call.Builder.GetInsertPoint()->getPrevNode());
  StepNote::emit(Call.Builder, Id, Pointer, Size,
                 !(Store.Event.Flags & format::SiteIsBinding));
}

/// A reference shows what it is bound to, which it has not written.
static void logBinding(Tracker &Call, const Variable &Reference, Value *Pointer,
                       uint32_t Flags) {
  Place Referent = Place::of(Reference);
  Referent.Type = shownType(Reference);
  Referent.IsIndirect = true;
  Pointer = Call.offsetBy(Pointer, int64_t(Reference.Offset));
  PathSite Store = describeStore(Call, Referent, Pointer);
  Site &Event = Store.Event;
  Event.Flags |= Flags | format::SiteIsBinding;
  Event.Type = Call.Symbols.referentType(Referent.Type);
  Event.FirstBit = Reference.FirstBit;
  Event.Bits = Reference.Bits;
  Operands Shown =
      Reference.Bits
          ? fromRegister(Call,
                         loadBinding(Call, Reference, Pointer, Event.Type),
                         Referent.Type, Event, Store.Fields.size())
          : fromMemory(Call,
                       {Pointer, Referent.Type, /*IsSure=*/false,
                        /*IsReferent=*/true},
                       Event, Store.Fields.size());
  log(Call, Store, Shown, Pointer,
      Call.Builder.getInt64(Reference.Bits ? 1 : sizeOf(Referent.Type)));
}

void logCheck(Tracker &Call, Value *Argument, const DIType *Type) {
  Site Event = Call.site(EventKind::Check);
  Event.Flags = format::SiteIsBinding;
  Value *Pointer = Argument;
  if (isReference(Type)) {
    Type = pointeeOf(Type);
  } else {
    // The flow pass takes this store for the program's, and so labels the copy.
    Pointer = Call.allocate(2 * sizeof(uint64_t), "lstrace.operand");
    Call.Builder.CreateAlignedStore(
        Argument->getType()->isIntegerTy(1)
            ? Call.Builder.CreateZExt(Argument, Call.Builder.getInt8Ty())
            : Argument,
        Pointer, Align(sizeof(uint64_t)));
  }
  Event.Type = Call.Symbols.type(Type);
  const DIType *Target = isPointer(Type) ? stripped(pointeeOf(Type)) : nullptr;
  Operands Shown =
      Target && Target->getName() == "char"
          ? fromText(Call,
                     unsanitized(Call.Builder.CreateLoad(
                         Call.Builder.getPtrTy(), Pointer)),
                     Event)
          : fromMemory(Call,
                       {Pointer, Type, /*IsSure=*/false, /*IsReferent=*/true},
                       Event);
  log(Call, {Event, MarkerEvent::Check}, Shown, Pointer,
      Call.Builder.getInt64(sizeOf(Type)));
}

void logParameter(Tracker &Call, const Variable &Parameter) {
  IRBuilder<> &Builder = Call.Builder;
  const DILocalVariable &Info = *Parameter.Info;
  IRBuilderBase::InsertPointGuard Back(Builder);
  if (Info.getLine())
    Builder.SetCurrentDebugLocation(
        DILocation::get(Info.getContext(), Info.getLine(), 0, Info.getScope()));

  const DIType *Type = Parameter.type();
  auto *Slot = dyn_cast<AllocaInst>(Parameter.Storage);
  Value *Scalar =
      Slot && !isAggregate(Type) &&
              Slot->getAllocatedType()->isSingleValueType()
          ? unsanitized(Builder.CreateLoad(Slot->getAllocatedType(), Slot))
          : nullptr;
  if (isReference(Type))
    return logBinding(Call, Parameter, Scalar, format::SiteIsArgument);
  PathSite Store = describeStore(Call, Place::of(Parameter), nullptr);
  Site &Event = Store.Event;
  Event.Flags |= format::SiteIsArgument;
  Operands Shown =
      pointsAtText(Type) ? fromText(Call, Scalar, Event, Type)
      : Scalar && Call.ShowsPointees && pointsAtSmallStruct(Type)
          ? fromStructPointer(Call, Scalar, Type, Event)
      : Scalar
          ? fromRegister(Call, Scalar, Type, Event)
          : fromMemory(Call, {Parameter.Storage, Type, /*IsSure=*/true}, Event);
  log(Call, Store, Shown, Parameter.Storage, storageSize(Call, Parameter));
}

/// Null if it is not known from the call's arguments and result.
static Value *atomicValue(IRBuilder<> &Builder, const NamedWrite &Write,
                          CallBase &Made) {
  const AtomicWrite &How = Write.Operation;
  if (How.ReturnsNew)
    return &Made;
  bool IsStore = How.Operation == AtomicRMWInst::Xchg;
  // Anything larger takes other than one argument.
  if (How.Operand && sizeOf(Write.Target.Type) > sizeof(uint64_t))
    return nullptr;
  Value *Operand = How.Operand
                       ? Made.getArgOperand(firstArgument(Made) + How.Operand)
                       : Builder.getInt8(How.Constant);
  if (IsStore)
    return Operand;
  bool IsAdd = How.Operation == AtomicRMWInst::Add;
  if (Made.getType()->isFloatingPointTy())
    return IsAdd ? Builder.CreateFAdd(&Made, Operand)
                 : Builder.CreateFSub(&Made, Operand);
  Value *Old = bitsOf(Builder, &Made);
  Operand = Builder.CreateSExtOrTrunc(Operand, Old->getType());
  if (isPointer(Write.AtomicType))
    Operand = Builder.CreateMul(
        Operand, Builder.getInt64(sizeOf(pointeeOf(Write.AtomicType))));
  return buildAtomicRMWValue(How.Operation, Builder, Old, Operand);
}

/// A proxy is a pointer to a word, and then a mask or a bit's number.
static Value *proxiedBit(IRBuilder<> &Builder, const NamedWrite &Write,
                         Value *Word) {
  Value *Bit = loadWords(Builder, Write.Target.Base, 16).back();
  if (Write.HasBitNumber)
    Bit = Builder.CreateShl(Builder.getInt64(1), Bit);
  return Builder.CreateIsNotNull(
      Builder.CreateAnd(loadWords(Builder, Word, 8).front(), Bit));
}

/// What was written, if it is at hand in a register.
static Value *writtenValue(Tracker &Call, const NamedWrite &Write,
                           Instruction &Writer, Value *Pointer,
                           format::TypeId Id) {
  IRBuilder<> &Builder = Call.Builder;
  const Place &Target = Write.Target;
  if (const Variable *Local = Target.Root.Source; Local && Local->Bits)
    return loadBinding(Call, *Local, Pointer, Id);
  if (Write.By == NamedWrite::Atomic)
    return atomicValue(Builder, Write, cast<CallBase>(Writer));
  if (Write.By == NamedWrite::BitProxy)
    return proxiedBit(Builder, Write, Pointer);
  if (isa<CallBase>(Writer) || !Target.IsExact ||
      (isAggregate(Target.Type) && !Writer.isAtomic()))
    return nullptr;
  Value *Stored = Writer.getOperand(isa<AtomicCmpXchgInst>(Writer) ? 2 : 0);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Writer))
    Stored = buildAtomicRMWValue(Update->getOperation(), Builder, Update,
                                 Update->getValOperand());
  return Target.IsBitField
             ? bitField(Call, Stored, Write.What.FirstBit, Write.What.Bits, Id)
             : Stored;
}

/// A cursor would have its text copied again at each character.
static bool stepsByOne(const Value &Stored) {
  const auto *Step = dyn_cast<GetElementPtrInst>(&Stored);
  const auto *By = Step && Step->getNumIndices() == 1
                       ? dyn_cast<ConstantInt>(Step->getOperand(1))
                       : nullptr;
  // `++` and `--` alone have an index of 32 bits.
  return By && By->getBitWidth() == 32;
}

/// Memory that has just been allocated has no text yet.
static bool isNewBuffer(const Value &Stored) {
  const auto *Made = dyn_cast<CallBase>(&Stored);
  return isa<AllocaInst>(Stored) ||
         (Made && Made->hasFnAttr(Attribute::AllocSize));
}

/// How many bytes the call has written into its buffer.
static Value *writtenSize(IRBuilder<> &Builder, const BufferWrite &Write,
                          CallBase &Made) {
  Value *Zero = Builder.getInt64(0);
  if (Write.By == BufferWrite::Text)
    return emitSilentHook(
        Builder, LSTRACE_DECLARED(text_size),
        Builder.CreateSelect(Builder.CreateIsNull(&Made), &Made,
                             Made.getArgOperand(Write.Buffer)));
  auto Argument = [&](unsigned Number, uint64_t IfNone) {
    return Number == BufferWrite::None
               ? Builder.getInt64(IfNone)
               : Builder.CreateZExt(Made.getArgOperand(Number),
                                    Builder.getInt64Ty());
  };
  Value *Count = Argument(Write.Room, UINT64_MAX);
  if (Write.By >= BufferWrite::BytesRead) {
    Value *Result = Builder.CreateSExt(&Made, Builder.getInt64Ty());
    Result = Builder.CreateSelect(
        Builder.CreateICmpSLT(Result, Zero), Zero,
        Builder.CreateAdd(Result,
                          Builder.getInt64(Write.By == BufferWrite::Printed)));
    Count = Builder.CreateBinaryIntrinsic(Intrinsic::umin, Count, Result);
  }
  return Builder.CreateMul(Count, Argument(Write.Stride, 1));
}

/// `Extent` is the size of a write into a buffer, or null.
static void logCompletedWrite(Tracker &Call, const NamedWrite &Write,
                              Instruction &Writer, Value *Extent) {
  IRBuilder<> &Builder = Call.Builder;
  const Place &Target = Write.Target;
  Value *Pointer = addressOf(Call, Target);
  if (Write.IsThroughPointer)
    Pointer = unsanitized(Builder.CreateLoad(Builder.getPtrTy(), Pointer));
  PathSite Store = describeStore(Call, Target, Pointer);
  Site &Event = Store.Event;
  const Variable *Local = Target.local();
  bool IsWhole = Local && Target.Steps.empty();
  if (const Variable *Root = Target.Root.Source; Root && Root->Bits) {
    Event.FirstBit = Root->FirstBit;
    Event.Bits = Root->Bits;
  } else if (const Access &What = Write.What; Target.IsBitField) {
    Event.FirstBit = What.FirstBit % 8;
    Event.Bits = What.Bits ? What.Bits : 8 * What.Size - What.FirstBit;
  }

  Value *Size = Builder.getInt64(sizeOf(Target.Type));
  auto *Bulk = dyn_cast<MemIntrinsic>(&Writer);
  if (Extent)
    Size = Extent;
  else if (IsWhole && Local->isVariableArray())
    Size = storageSize(Call, *Local);
  else if (Bulk && isArray(Target.Type) && !sizeOf(Target.Type))
    Size = Builder.CreateZExt(Bulk->getLength(), Builder.getInt64Ty());

  Operands Shown;
  if (Value *Held = writtenValue(Call, Write, Writer, Pointer, Event.Type)) {
    bool HasText = IsWhole && pointsAtText(Target.Type) &&
                   Held->getType()->isPointerTy() && !stepsByOne(*Held) &&
                   !isNewBuffer(*Held);
    Shown = HasText ? fromText(Call, Held, Event, Target.Type)
                    : fromRegister(Call, Held, Target.Type, Event,
                                   Store.Fields.size());
  } else {
    bool IsSure = Local || Write.By != NamedWrite::Instruction ||
                  (Target.IsExact && !Writer.isVolatile());
    Shown = fromMemory(
        Call,
        {Pointer, Target.Type, IsSure, Target.IsIndirect,
         sizeOf(Target.Type) || !isArray(Target.Type) ? nullptr : Size},
        Event, Store.Fields.size());
  }
  if (Write.IsComplete)
    Event.Flags &= ~format::SiteMayBeUnset;
  if (Write.By == NamedWrite::Callee)
    setCause(Call, Event, &Writer);
  if (Write.CopiesUnstoredByte)
    Event.Flags |= format::SiteHasUnstoredBytes;
  bool IsOneWrite = Write.By == NamedWrite::Instruction && Target.IsExact &&
                    Write.What.Size && Write.First == &Writer &&
                    !(Local && Local->Bits);
  log(Call, Store, Shown, IsOneWrite ? writtenPointer(Writer) : Pointer,
      IsOneWrite ? Builder.getInt64(Write.What.Size) : Size);
}

void logWrite(Tracker &Call, const NamedWrite &Write, Instruction &Writer) {
  IRBuilder<> &Builder = Call.Builder;
  if (Write.bindsReference())
    return logBinding(Call, *Write.Target.local(), Writer.getOperand(0), 0);
  Value *Happened = nullptr;
  if (isa<AtomicCmpXchgInst>(Writer))
    Happened = Builder.CreateExtractValue(&Writer, 1);
  else if (Write.Operation.IsConditional)
    Happened = &Writer;
  Value *Extent =
      Write.Extent ? writtenSize(Builder, *Write.Extent, cast<CallBase>(Writer))
                   : nullptr;
  if (Extent)
    Happened = Builder.CreateIsNotNull(Extent);
  if (const GlobalVariable *Global = Write.Target.Root.External) {
    Value *IsShown =
        Builder.CreateNot(hasLinkNote(Builder, LinkNote::Skipped, *Global));
    Happened = Happened ? Builder.CreateAnd(Happened, IsShown) : IsShown;
  }
  Call.when(Happened, [&] { logCompletedWrite(Call, Write, Writer, Extent); });
}

void logReturn(Tracker &Call, ReturnInst &Return, Value *Line,
               bool HasUnstoredByte) {
  Site Event = Call.site(EventKind::Return);
  auto Signature = Call.F.getSubprogram()->getType()->getTypeArray();
  const DIType *Type = Signature.size() ? Signature[0] : nullptr;
  Value *Result = Return.getReturnValue();
  size_t Others = Line != nullptr;
  Operands Shown;
  if (stripped(Type)) {
    Event.Type = Call.Symbols.type(isReference(Type) ? pointeeOf(Type) : Type);
    auto Returned = find_if(
        Call.F.args(), [](const Argument &A) { return A.hasStructRetAttr(); });
    if (Call.Index.ReturnsSkipped.lookup(&Call.F))
      Event.Flags |= format::SiteNotCopied;
    else if (isReference(Type))
      Shown = fromMemory(
          Call,
          {Result, pointeeOf(Type), /*IsSure=*/false, /*IsReferent=*/true},
          Event);
    else if (Returned != Call.F.arg_end())
      Shown =
          fromMemory(Call, {Returned, Type, /*IsSure=*/true}, Event, Others);
    else
      Shown = fromRegister(Call, Result ? Result : Call.Builder.getInt8(0),
                           Type, Event, Others);
  }
  if (HasUnstoredByte)
    Event.Flags |= format::SiteHasUnstoredBytes;
  if (Line) {
    Event.Flags |= format::SiteHasLine;
    Shown.Values.push_back(Line);
  }
  Call.log(MarkerEvent::Return, Event, Shown);
}

} // namespace lstrace

#include "flow/Writes.h"

#include "ValueDescription.h"
#include "flow/Calls.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace lstrace {

/// The note of the step that shows what `Write` wrote. No code of the program's
/// runs between the two.
static std::optional<StepNote> noteOf(Instruction &Write, Value *Pointer,
                                      unsigned Bits) {
  for (Instruction *Next = Write.getNextNode(); Next;
       Next = Next->getNextNode()) {
    if (std::optional<StepNote> Note = StepNote::of(*Next)) {
      const auto *Size = dyn_cast<ConstantInt>(Note->size());
      if (Note->writes() && Note->address() == Pointer && Size &&
          Size->equalsInt(Bits / 8))
        return Note;
      // Bindings that share the memory are made in their order.
      return std::nullopt;
    }
    if (isProgramCode(*Next) && Next->mayReadOrWriteMemory())
      break;
  }
  return std::nullopt;
}

/// The locations of one operator's instructions may differ in other ways.
static std::pair<unsigned, unsigned> positionOf(const Value &Computed) {
  const DebugLoc &Where = cast<Instruction>(Computed).getDebugLoc();
  return Where ? std::pair(Where.getLine(), Where.getCol()) : std::pair(0U, 0U);
}

namespace {

/// Labels one write.
struct WriteLabeller {
  Registers &Values;
  IRBuilderBase &Builder;
  Value *Pointer;
  std::optional<StepNote> Note;
  /// The write is no step, but `explain` should find the call that it is in.
  bool KeepsContext;

  Value *label(Sources From, unsigned Bits) {
    // A variable of the compiler's, such as a result's, passes its tests on.
    if (Note || Values.labelSlotOf(Pointer))
      From.add(Values.choosing(*Builder.GetInsertBlock()));
    if (KeepsContext) {
      if (From.All.empty())
        From = Sources::of(Builder.getInt64(format::ConstantLabel), Bits);
      From.add(contextOf(Builder));
    }
    if (!Note)
      return emitLabel(Builder, From, Bits);
    From.add(Values.locating(Pointer));
    return emitStep(Builder, Note->site(), From, Bits);
  }

  /// Clang writes a bit-field by putting it into the unit that it has loaded.
  /// The unit's other bits keep their labels.
  Value *labelBitField(Value *Stored, unsigned Bits) {
    using namespace PatternMatch;
    Value *Unit = nullptr, *Field = nullptr;
    const APInt *Kept;
    auto Cleared =
        m_And(m_CombineAnd(m_Value(Unit), m_Load(m_Specific(Pointer))),
              m_APInt(Kept));
    unsigned First = 0, Length = 0;
    if (!match(Stored, m_CombineOr(m_Or(Cleared, m_Value(Field)), Cleared)) ||
        !(~*Kept).isShiftedMask(First, Length) ||
        positionOf(*Unit) != positionOf(*Stored) || !Values.of(Unit).IsWindow)
      return nullptr;
    Value *Old = Values.of(Unit).All.front().Label;
    Value *New = label(Field ? Sources{Values.of(Field).All} : Sources(), 0);
    SmallVector<Source> Parts = {{Old, 0, First},
                                 {New, 0, Length},
                                 {Old, First + Length, Bits - First - Length}};
    erase_if(Parts, [](const Source &Each) { return !Each.Bits; });
    return emitCopyOf(Builder, Parts);
  }
};

} // namespace

/// Defines the update's result, and returns the sources of what it leaves.
static Sources readBeforeUpdate(Instruction &Update, Registers &Values,
                                IRBuilderBase &After, unsigned Bits) {
  IRBuilder<> Before(&Update);
  Value *Old = emitLabelLoad(Before, Update, Update.getOperand(0), Bits);
  Sources Previous = Sources::of(Old, Bits);
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Update)) {
    Values.define(Update, {Previous.All});
    Value *New = Values.labelOf(After, Exchange->getNewValOperand());
    return Sources::of(
        After.CreateSelect(After.CreateExtractValue(Exchange, 1), New, Old),
        Bits);
  }
  Values.define(Update, Previous);
  Sources Left = Values.of(Update.getOperand(1));
  if (cast<AtomicRMWInst>(Update).getOperation() != AtomicRMWInst::Xchg)
    Left.add(Previous);
  return Left;
}

std::optional<StepNote> labelWrite(Instruction &Write, Registers &Values) {
  auto *Store = dyn_cast<StoreInst>(&Write);
  Value *Pointer = Write.getOperand(Store ? 1 : 0);
  Value *Stored = Write.getOperand(Store ? 0 : 1);
  unsigned Bits = Values.bitsOf(Stored->getType());
  if (!Bits || Pointer->getType()->getPointerAddressSpace() != 0)
    return std::nullopt;
  // No other event may come between a step's node and its own event, as a
  // function's entry comes after the store of its parameter. If a record ended
  // there, the node would hide the nodes of that record's steps.
  std::optional<StepNote> Note = noteOf(Write, Pointer, Bits);
  IRBuilder<> Builder(Note ? Note->Call : Write.getNextNode());
  Builder.SetCurrentDebugLocation(Write.getDebugLoc());
  Value *Size = Builder.getInt64(Bits / 8);
  AllocaInst *Slot = Values.labelSlotOf(Pointer);
  bool IsAtomic = Write.isAtomic() && !Slot;
  if (IsAtomic) {
    IRBuilder<> Before(&Write);
    emitHook(Before, LSTRACE_DECLARED(flow_lock), Pointer);
  }

  WriteLabeller Labeller = {Values, Builder, Pointer, Note,
                            // A container's pointers are not the user's data.
                            !Values.isSelected() && !Write.isAtomic() &&
                                !Stored->getType()->isPointerTy() &&
                                !isa<AllocaInst>(getUnderlyingObject(Pointer))};
  Value *Label = Store ? Labeller.labelBitField(Stored, Bits) : nullptr;
  if (!Label)
    Label =
        Labeller.label(Store ? Values.of(Stored)
                             : readBeforeUpdate(Write, Values, Builder, Bits),
                       Bits);
  if (Slot)
    unsanitized(Builder.CreateStore(Label, Slot));
  else if (IsAtomic || Registers::mayReadAgain(Write, Pointer))
    emitLabelStore(Builder, Pointer, Bits, Label);
  else
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_forget), {Pointer, Size});
  if (IsAtomic)
    emitHook(Builder, LSTRACE_DECLARED(flow_unlock),
             {Pointer, Builder.getInt32(!Note), Label});
  return Note;
}

void makeStep(IRBuilderBase &Builder, Registers &Values, uint32_t Site,
              Value *Address, Value *Size, bool Writes, MemIntrinsic *Bulk) {
  Sources Others = Values.locating(Address);
  if (Bulk) {
    Others.add(Values.locating(Bulk->getRawDest()));
    Others.add(Values.locating(Bulk->getLength()));
    if (auto *Copy = dyn_cast<MemTransferInst>(Bulk))
      Others.add(Values.locating(Copy->getRawSource()));
  }
  Others.add(Values.choosing(*Builder.GetInsertBlock()));
  if (AllocaInst *Slot = Values.labelSlotOf(Address)) {
    unsigned Bits =
        Values.bitsOf(cast<AllocaInst>(Address)->getAllocatedType());
    Sources From = Sources::of(
        unsanitized(Builder.CreateLoad(Builder.getInt64Ty(), Slot)), Bits);
    From.add(Others);
    Value *Label = emitStep(Builder, Site, From, Bits);
    if (Writes)
      unsanitized(Builder.CreateStore(Label, Slot));
    return;
  }
  auto Encoded = [&](SourceRole Role) {
    std::optional<Source> Joined = joinRole(Builder, Others.All, Role);
    return Joined ? encode(Builder, *Joined) : Builder.getInt64(0);
  };
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_step),
               {Address, Size, Builder.getInt32(Site), Builder.getInt32(Writes),
                Encoded(SourceRole::Address), Encoded(SourceRole::Condition)});
}

void addContents(const Marker &Shown, Registers &Values, bool Writes) {
  if (Shown.Form != ValueForm::Memory && Shown.Form != ValueForm::Reference)
    return;
  // What a pointer argument points at is no part of that argument's value.
  std::optional<ValueDescription> Described = descriptionIn(*Shown.operand(2));
  if (!Described || Described->Parts.empty() || Described->IsPointerWithPointee)
    return;
  IRBuilder<> Builder(Shown.Call);
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_contents),
               {Shown.operand(0), Shown.operand(1), Shown.operand(2),
                Shown.site(), Builder.getInt32(Writes),
                Values.encodeCondition(Builder)},
               Reads::Anything);
}

void labelCopy(IRBuilderBase &Builder, Registers &Values, Value *To,
               Value *From, Value *Size) {
  // A copy of a fixed size is a struct's, unless it is of a few digits.
  const auto *Fixed = dyn_cast<ConstantInt>(Size);
  bool MayBeText = !Fixed || Fixed->getZExtValue() < sizeof(uint64_t);
  Size = Builder.CreateZExtOrTrunc(Size, Builder.getInt64Ty());
  const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(From));
  if (From->getType()->isPointerTy() && !(Global && Global->isConstant())) {
    bool IsLocated =
        Registers::mayBeReadOnly(From) && (Values.isSelected() || MayBeText);
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_copy),
                 {To, From,
                  IsLocated ? Values.dataLabelOf(Builder, From)
                            : Builder.getInt64(format::ConstantLabel),
                  Size});
    return;
  }
  // Every byte is alike, so the label must be of a node that is no copy.
  Sources Byte =
      Global ? Values.ofConstantAt(From) : Sources{Values.of(From).All};
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_store),
               {To, Size, emitLabel(Builder, Byte, 0)});
}

} // namespace lstrace

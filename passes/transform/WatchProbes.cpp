#include "transform/WatchProbes.h"

#include "LLVMCompat.h"
#include "analysis/PartFinder.h"
#include "format/WatchHooks.h"
#include "transform/PathSites.h"
#include "transform/ValueProbes.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::MaxValueSize;

namespace lstrace {

static const SymbolTable::Capture &captureOf(Tracker &Call,
                                             const Variable &Local) {
  return Call.Symbols.captureOf(Call.Symbols.type(Local.type()));
}

static uint64_t comparedSize(const Variable &Local) {
  return Local.isVariableArray()
             ? MaxValueSize
             : std::min<uint64_t>(sizeOf(Local.type()), MaxValueSize);
}

uint64_t watchSize(uint64_t ValueSize, const SymbolTable::Capture &How) {
  return sizeof(format::Watch) +
         alignTo(std::min<uint64_t>(ValueSize, MaxValueSize), 8) +
         sizeof(uint64_t) * How.Described.hashCount();
}

static Value *addressOf(Tracker &Call, const Variable &Local) {
  return Call.offsetBy(Local.Storage, int64_t(Local.Offset));
}

static bool usesChain(const PlannedStep &Each) {
  return Each.AliasTargets || Each.OnReturn.Innermost || Each.OnThrow.Innermost;
}

WatchProbes::WatchProbes(Tracker &Call, const TracePlan &Plan)
    : Call(Call), Plan(Plan),
      IsChained(Plan.Coroutine || any_of(Plan.Steps, usesChain)),
      MayCompareInLine(!Plan.Coroutine && !Call.NotesFlow &&
                       !Call.F.callsFunctionThatReturnsTwice() &&
                       !Call.F.hasFnAttribute(Attribute::SanitizeMemory)) {
  Entries[nullptr] = Constant::getNullValue(Call.Builder.getPtrTy());
  for (const WatchedVariable &Watch : Plan.Watched) {
    const Variable &Local = *Watch.Source;
    Entries[&Watch] =
        Call.allocate(watchSize(comparedSize(Local), captureOf(Call, Local)),
                      "lstrace.watch." + Local.name());
  }
}

bool WatchProbes::isScalar(const WatchedVariable &Watch) const {
  const DIType *Type = Watch.Source->type();
  return MayCompareInLine && !isAggregate(Type) &&
         is_contained({1U, 2U, 4U, 8U}, sizeOf(Type));
}

Value *WatchProbes::shadowOf(const WatchedVariable &Watch) {
  return Call.offsetBy(Entries[&Watch], sizeof(format::Watch));
}

// A check of a chain writes the copies of variables that it does not name, so
// the optimizer must not keep those in registers.
void WatchProbes::storeInShadow(const WatchedVariable &Watch, int64_t Offset,
                                Value *Bits) {
  unsanitized(Call.Builder.CreateAlignedStore(
      Bits, Call.offsetBy(shadowOf(Watch), Offset), Align(1),
      /*isVolatile=*/IsChained));
}

Value *WatchProbes::copyScalar(const WatchedVariable &Watch) {
  IRBuilder<> &Builder = Call.Builder;
  uint64_t Size = comparedSize(*Watch.Source);
  Value *Bits =
      loadWords(Builder, addressOf(Call, *Watch.Source), Size).front();
  storeInShadow(Watch, 0,
                Builder.CreateTrunc(Bits, Builder.getIntNTy(8 * Size)));
  return Bits;
}

void WatchProbes::checkScalar(const WatchedVariable &Watch,
                              const format::Site &Event) {
  IRBuilder<> &Builder = Call.Builder;
  const Variable &Local = *Watch.Source;
  Value *Before =
      Builder.CreateZExt(Builder.CreateFreeze(unsanitized(Builder.CreateLoad(
                             Builder.getIntNTy(8 * comparedSize(Local)),
                             shadowOf(Watch), /*isVolatile=*/IsChained))),
                         Builder.getInt64Ty());
  Call.log(
      MarkerEvent::ScalarChange, Event,
      {ValueForm::None,
       {Builder.getInt64(comparedSize(Local)),
        Builder.getInt32(variableId(Call, Local)), copyScalar(Watch), Before}});
}

void WatchProbes::fill(Value *Pointer, Value *Size) {
  IRBuilder<> &Builder = Call.Builder;
  // MemorySanitizer would take the fill for an initialization.
  if (!Call.F.hasFnAttribute(Attribute::SanitizeMemory))
    unsanitized(Builder.CreateMemSet(
        Pointer, Builder.getInt8(format::UnsetByte),
        Builder.CreateBinaryIntrinsic(Intrinsic::umin, Size,
                                      Builder.getInt64(MaxValueSize)),
        Align(1)));
}

void WatchProbes::declare(const Variable &Local) {
  if (Local.isReference() || Local.isThis() || Local.Bits)
    return;
  IRBuilder<> &Builder = Call.Builder;
  bool IsNew = !Local.isParameter();
  const WatchedVariable *Watch = Plan.watchOf(Local);
  if (Watch) {
    format::Site Event = Call.site(format::EventKind::Locate);
    Event.Variable = variableId(Call, Local);
    Call.log(MarkerEvent::Locate, Event,
             {ValueForm::None, {addressOf(Call, Local)}});
    if (IsNew)
      for (const Place &Part : partsBeyondCopy(Place::of(Local)))
        fill(addressOf(Call, Part), Builder.getInt64(sizeOf(Part.Type)));
  }
  if (Watch && (IsChained || !isScalar(*Watch))) {
    auto Start = IsNew ? format::WatchStart::Unset : format::WatchStart::AsItIs;
    CallInst *Begin = emitSilentHook(
        Builder, LSTRACE_DECLARED(watch),
        {Entries[Watch], Entries[IsChained ? Watch->Outer : nullptr],
         addressOf(Call, Local), storageSize(Call, Local),
         Builder.getInt32(variableId(Call, Local) |
                          uint32_t(Start) << format::WatchStartShift),
         captureOf(Call, Local).Layout});
    // Each check of one variable names its address again.
    if (!IsChained && !Watch->OwnsContents)
      setCapturesAddressOnly(*Begin, 2);
    return;
  }
  if (IsNew && (isAggregate(Local.type()) || isAddressTaken(Local)))
    fill(addressOf(Call, Local), storageSize(Call, Local));
  if (Watch)
    copyScalar(*Watch);
}

void WatchProbes::refresh(const WatchedVariable &Watch, Instruction &Writer) {
  IRBuilder<> &Builder = Call.Builder;
  const Variable &Local = *Watch.Source;
  // Zeros look like an empty container, whose construction would go unseen.
  if (auto Library =
          isAutomaticFill(Writer) ? asLibraryType(Local.type()) : std::nullopt;
      Library && (Library->Kind != format::TypeKind::Wrapper ||
                  ownsContents(Local.type())))
    return declare(Local);
  Value *Pointer = writtenPointer(Writer);
  LinearSum Offset = Address(Pointer, Writer.getDataLayout()).Offset;
  int64_t Start = Offset.Constant - int64_t(Local.Offset);
  auto Size = int64_t(Access::of(Writer).Size);
  auto Compared = int64_t(comparedSize(Local));
  bool IsFixed = Offset.Terms.empty() && Size;
  if (IsFixed && (Start >= Compared || Start + Size <= 0))
    return;

  if (IsFixed && isa<StoreInst>(Writer) && Start >= 0 &&
      Start + Size <= Compared &&
      !captureOf(Call, Local).Described.hashCount()) {
    storeInShadow(Watch, Start, Writer.getOperand(0));
    return;
  }
  if (isScalar(Watch)) {
    copyScalar(Watch);
    return;
  }
  auto *Bulk = dyn_cast<MemIntrinsic>(&Writer);
  Value *Length =
      Bulk ? Builder.CreateZExt(Bulk->getLength(), Builder.getInt64Ty())
           : Builder.getInt64(Size);
  // A write of a whole object starts before all but the first of its bindings.
  if (Offset.Terms.empty() && Start < 0)
    Pointer = Call.offsetBy(Pointer, -Start);
  refresh(Watch, Pointer, Length);
}

void WatchProbes::refresh(const WatchedVariable &Watch, Value *Pointer,
                          Value *Length) {
  CallInst *Refresh = emitSilentHook(Call.Builder, LSTRACE_DECLARED(refresh),
                                     {Entries[&Watch], Pointer, Length});
  setCapturesAddressOnly(*Refresh, 1);
  Refresh->addParamAttr(1, Attribute::ReadOnly);
}

void WatchProbes::noteWrite(const WatchedVariable &Watch,
                            const Place &Written) {
  IRBuilder<> &Builder = Call.Builder;
  if (isScalar(Watch))
    copyScalar(Watch);
  else if (Written.local())
    refresh(Watch, addressOf(Call, Written),
            Builder.getInt64(sizeOf(Written.Type)));
  else
    markStale(Watch);
}

void WatchProbes::markStale(const WatchedVariable &Watch) {
  unsanitized(Call.Builder.CreateStore(
      Call.Builder.getInt8(true),
      Call.offsetBy(Entries[&Watch], offsetof(format::Watch, IsStale))));
}

void WatchProbes::refresh(const TracePlan::LateRefresh &Late) {
  auto [Start, End] = Late.Bytes;
  if (Start < End)
    refresh(*Late.Of, Call.offsetBy(Late.Of->Source->Storage, Start),
            Call.Builder.getInt64(End - Start));
}

void WatchProbes::settle(const WatchedVariable &Watch) {
  emitSilentHook(Call.Builder, LSTRACE_DECLARED(settle), Entries[&Watch]);
}

void WatchProbes::check(const Checks &Wanted, const Instruction *Cause) {
  if (Wanted.empty())
    return;
  IRBuilder<> &Builder = Call.Builder;
  format::Site Event = Call.site(format::EventKind::Change);
  Event.Flags = format::SiteMayBeUnset;
  setCause(Call, Event, Cause);
  Call.whileRunning([&] {
    if (Wanted.Innermost)
      Call.log(MarkerEvent::Changes, Event,
               {ValueForm::None,
                {Entries[Wanted.Innermost], Builder.getInt64(Wanted.Skipped)}});
    for (const Checks::Part &Part : Wanted.Parts)
      if (isScalar(*Part.Of))
        checkScalar(*Part.Of, Event);
      else
        Call.log(
            MarkerEvent::Change, Event,
            {ValueForm::None,
             {Entries[Part.Of], Builder.getInt32(Part.Offset),
              Builder.getInt32(Part.Size), addressOf(Call, *Part.Of->Source)}});
  });
}

void WatchProbes::logAlias(const Variable &Reference, Value *Target,
                           const WatchedVariable &Innermost) {
  format::Site Event = Call.site(format::EventKind::Alias);
  Event.Variable = variableId(Call, Reference);
  Event.Type = Call.Symbols.type(stripped(shownType(Reference)));
  Call.log(MarkerEvent::Alias, Event,
           {ValueForm::None,
            {Entries[&Innermost],
             Call.offsetBy(Target, int64_t(Reference.Offset))}});
}

} // namespace lstrace

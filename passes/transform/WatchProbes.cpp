#include "transform/WatchProbes.h"

#include "format/WatchHooks.h"
#include "transform/ValueProbes.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::MaxValueSize;

namespace lstrace {

static SymbolTable::Containers containersOf(Tracker &Call,
                                            const Variable &Local) {
  return Call.Symbols.containersOf(Call.Symbols.type(Local.type()));
}

static uint64_t comparedSize(const Variable &Local) {
  return Local.isVariableArray()
             ? MaxValueSize
             : std::min<uint64_t>(sizeOf(Local.type()), MaxValueSize);
}

static Value *addressOf(Tracker &Call, const Variable &Local) {
  return Call.offsetBy(Local.Storage, int64_t(Local.Offset));
}

static bool usesChain(const Step &Each) {
  return Each.AliasTargets || Each.OnReturn.Innermost || Each.OnThrow.Innermost;
}

WatchProbes::WatchProbes(Tracker &Call, const TracePlan &Plan)
    : Call(Call), Plan(Plan),
      IsChained(Plan.Coroutine || any_of(Plan.Steps, usesChain)),
      MayCompareInLine(!Plan.Coroutine &&
                       !Call.F.callsFunctionThatReturnsTwice() &&
                       !Call.F.hasFnAttribute(Attribute::SanitizeMemory)) {
  Entries[nullptr] = Constant::getNullValue(Call.Builder.getPtrTy());
  for (const WatchedVariable &Watch : Plan.Watched) {
    const Variable &Local = *Watch.Source;
    uint64_t Hashes = sizeof(uint64_t) * containersOf(Call, Local).Count;
    Entries[&Watch] = Call.allocate(
        sizeof(format::Watch) + alignTo(comparedSize(Local), 8) + Hashes,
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

Value *WatchProbes::loadScalar(const WatchedVariable &Watch, Value *Address) {
  return loadWords(Call.Builder, Address, comparedSize(*Watch.Source)).front();
}

Value *WatchProbes::copyScalar(const WatchedVariable &Watch) {
  IRBuilder<> &Builder = Call.Builder;
  Value *Bits = loadScalar(Watch, addressOf(Call, *Watch.Source));
  unsanitized(Builder.CreateStore(
      Builder.CreateTrunc(Bits,
                          Builder.getIntNTy(8 * comparedSize(*Watch.Source))),
      shadowOf(Watch)));
  return Bits;
}

void WatchProbes::checkScalar(const WatchedVariable &Watch,
                              const format::Site &Event) {
  IRBuilder<> &Builder = Call.Builder;
  const Variable &Local = *Watch.Source;
  Value *Before = loadScalar(Watch, shadowOf(Watch));
  Call.log(
      MarkerEvent::ScalarChange, Event,
      {ValueForm::None,
       {Builder.getInt64(comparedSize(Local)),
        Builder.getInt32(variableId(Call, Local)), copyScalar(Watch), Before}});
}

void WatchProbes::declare(const Variable &Local) {
  if (Local.isReference() || Local.isThis())
    return;
  IRBuilder<> &Builder = Call.Builder;
  bool IsNew = !Local.isParameter();
  const WatchedVariable *Watch = Plan.watchOf(Local);
  if (Watch && (IsChained || !isScalar(*Watch))) {
    auto Start = IsNew ? format::WatchStart::Unset : format::WatchStart::AsItIs;
    emitHook(Builder, "watch",
             {Entries[Watch], Entries[IsChained ? Watch->Outer : nullptr],
              addressOf(Call, Local), storageSize(Call, Local),
              Builder.getInt32(variableId(Call, Local) |
                               uint32_t(Start) << format::WatchStartShift),
              containersOf(Call, Local).List});
    return;
  }
  // MemorySanitizer would take the fill for an initialization.
  if (IsNew && !Call.F.hasFnAttribute(Attribute::SanitizeMemory) &&
      (isAggregate(Local.type()) || isAddressTaken(Local))) {
    Value *Size =
        Builder.CreateBinaryIntrinsic(Intrinsic::umin, storageSize(Call, Local),
                                      Builder.getInt64(MaxValueSize));
    unsanitized(Builder.CreateMemSet(addressOf(Call, Local),
                                     Builder.getInt8(format::UnsetByte), Size,
                                     Align(1)));
  }
  if (Watch)
    copyScalar(*Watch);
}

void WatchProbes::refresh(const WatchedVariable &Watch, Instruction &Writer) {
  IRBuilder<> &Builder = Call.Builder;
  const Variable &Local = *Watch.Source;
  // Zeros look like an empty container, whose construction would go unseen.
  if (auto Library =
          isAutomaticFill(Writer) ? asLibraryType(Local.type()) : std::nullopt;
      Library && Library->Kind >= format::TypeKind::Optional)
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
      Start + Size <= Compared && !containersOf(Call, Local).Count) {
    unsanitized(Builder.CreateAlignedStore(
        Writer.getOperand(0), Call.offsetBy(shadowOf(Watch), Start), Align(1)));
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
  emitHook(Builder, "refresh", {Entries[&Watch], Pointer, Length});
}

void WatchProbes::check(const Checks &Wanted, const Instruction *Cause) {
  if (Wanted.empty())
    return;
  IRBuilder<> &Builder = Call.Builder;
  format::Site Event = Call.site(format::EventKind::Change);
  Event.Flags = format::SiteMayBeUnset;
  if (const auto *Made = dyn_cast_or_null<CallBase>(Cause))
    if (const auto *Callee = dyn_cast<Function>(
            Made->getCalledOperand()->stripPointerCastsAndAliases());
        Callee && !Callee->isIntrinsic())
      Event.Detail = Call.Symbols.calleeName(*Callee);
  Call.whileRunning([&] {
    if (Wanted.Innermost)
      Call.log(MarkerEvent::Changes, Event,
               {ValueForm::None,
                {Entries[Wanted.Innermost], Builder.getInt64(Wanted.Skipped)}});
    for (const Checks::Part &Part : Wanted.Parts)
      if (isScalar(*Part.Of))
        checkScalar(*Part.Of, Event);
      else
        Call.log(MarkerEvent::Change, Event,
                 {ValueForm::None,
                  {Entries[Part.Of], Builder.getInt32(Part.Offset),
                   Builder.getInt32(Part.Size)}});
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

#include "transform/Snapshots.h"

#include "LLVMCompat.h"
#include "transform/LinkNotes.h"
#include "transform/WatchProbes.h"
#include "types/DebugTypes.h"

using namespace llvm;

namespace lstrace {

void Snapshots::take(const PlannedStep &Each) {
  IRBuilder<> &Builder = Call.Builder;
  for (const HandedPlace &Handed : Each.Handed) {
    const Place &Target = Handed.Target;
    format::TypeId Type = Call.Symbols.type(Target.Type);
    if (Call.Symbols[Type].Kind == format::TypeKind::Opaque)
      continue;
    Value *Pointer = addressOf(Call, Target);
    PathSite Store = describeStore(Call, Target, Pointer);
    Store.Event.Flags |= format::SiteMayBeUnset;
    setCause(Call, Store.Event, Each.At);

    const SymbolTable::Capture &How =
        Call.Symbols.captureOf(Type, Handed.IsWrittenView ? Usage::WrittenView
                                     : Target.IsIndirect  ? Usage::Referent
                                                          : Usage::Object);
    uint64_t Size = sizeOf(Target.Type);
    uint64_t Words = divideCeil(watchSize(Size, How), 8);
    size_t Number = ByStep[&Each].size();
    if (Number == Entries.size())
      Entries.push_back(Call.allocate(0, "lstrace.snapshot"));
    AllocaInst *Entry = Entries[Number];
    if (Entry->getAllocatedType()->getArrayNumElements() < Words)
      Entry->setAllocatedType(ArrayType::get(Builder.getInt64Ty(), Words));

    // A snapshot of no bytes finds no change.
    Value *Compared = Builder.getInt64(Size);
    auto Unless = [&](LinkNote Note, const GlobalObject *Subject) {
      if (Subject)
        Compared = Builder.CreateSelect(hasLinkNote(Builder, Note, *Subject),
                                        Builder.getInt64(0), Compared);
    };
    Unless(LinkNote::Traced, Handed.UnlessTraced);
    Unless(LinkNote::Skipped, Target.Root.External);
    CallInst *Snapshot = emitSilentHook(
        Builder, LSTRACE_DECLARED(snapshot),
        {Entry, Pointer, Compared, Builder.getInt32(uint32_t(Handed.How)),
         How.Layout, Call.Symbols.outlineOf(Type)});
    setNoCapture(*Snapshot, 0);
    Snapshot->addParamAttr(1, Attribute::ReadOnly);
    ByStep[&Each].push_back(
        {Entry, Size, Store.Event, {Store.Fields.begin(), Store.Fields.end()}});
  }
}

void Snapshots::compare(const PlannedStep &Each) {
  auto Found = ByStep.find(&Each);
  if (Found == ByStep.end())
    return;
  Call.whileRunning([&] {
    for (const Taken &Before : Found->second) {
      Operands Fields = {ValueForm::None,
                         {Before.Entry, Call.Builder.getInt64(Before.Size)}};
      append_range(Fields.Values, Before.Fields);
      Call.log(MarkerEvent::PlaceChange, Before.Event, Fields);
    }
  });
}

} // namespace lstrace

// One function's LocalStateTracker: its slot in the frame, and its sites.
#ifndef LSTRACE_PASSES_TRANSFORM_TRACKER_H
#define LSTRACE_PASSES_TRANSFORM_TRACKER_H

#include "Markers.h"
#include "analysis/ModuleIndex.h"
#include "format/ExceptionHooks.h"
#include "metadata/SymbolTable.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace lstrace {

/// A value as a marker takes it.
struct Operands {
  ValueForm Form = ValueForm::None;
  llvm::SmallVector<llvm::Value *, 4> Values = {};
};

class Tracker {
public:
  Tracker(llvm::Function &F, SymbolTable &Symbols, ModuleIndex &Index,
          bool NotesFlow)
      : F(F), Symbols(Symbols), Index(Index), NotesFlow(NotesFlow),
        Builder(F.getContext()), Id(Symbols.function(F)) {
    Slot = allocate(F.isPresplitCoroutine() ? sizeof(format::CoroutineTracker)
                                            : sizeof(format::Tracker),
                    "lstrace.tracker");
  }

  llvm::AllocaInst *allocate(uint64_t Size, const llvm::Twine &Name) {
    llvm::IRBuilder<> Top(&F.getEntryBlock(), F.getEntryBlock().begin());
    return Top.CreateAlloca(
        llvm::ArrayType::get(Top.getInt64Ty(), llvm::divideCeil(Size, 8)),
        nullptr, Name);
  }

  /// What follows goes before `Next`, and is said to happen at `Source`.
  void moveTo(llvm::Instruction *Next, const llvm::Instruction &Source) {
    Builder.SetInsertPoint(Next);
    const llvm::Instruction *Located = &Source;
    while (Located &&
           (!Located->getDebugLoc() || !Located->getDebugLoc().getLine()))
      Located = Located->getNextNode();
    llvm::DISubprogram *Info = F.getSubprogram();
    Builder.SetCurrentDebugLocation(
        Located ? Located->getDebugLoc()
                : llvm::DebugLoc(llvm::DILocation::get(
                      F.getContext(), Info->getLine(), 0, Info)));
  }
  void moveTo(llvm::Instruction *Next) { moveTo(Next, *Next); }

  format::FunctionId id() const { return Id; }

  /// A site at the current location, to be filled in further.
  format::Site site(format::EventKind Kind) {
    llvm::DebugLoc At = Builder.getCurrentDebugLocation();
    return {Kind, 0, Id, Symbols.file(At->getFile()), At.getLine()};
  }

  format::SiteId log(MarkerEvent Event, const format::Site &Site,
                     const Operands &Value = {}) {
    assert(kindOf(Event) == Site.Kind && "the marker is of another kind");
    format::SiteId Added = Symbols.site(Site);
    emitMarker(Builder, Event, Value.Form, Slot, Builder.getInt32(Added),
               Value.Values);
    return Added;
  }
  /// For Switch and Land, which have no site.
  void log(MarkerEvent Event) {
    assert(!kindOf(Event) && "the marker needs a site");
    emitMarker(Builder, Event, ValueForm::None, Slot, Builder.getInt32(0));
  }

  Operands exception(llvm::Value *Pointer, format::ExceptionSource Source) {
    return {ValueForm::Exception,
            {Pointer, Builder.getInt32(uint32_t(Source))}};
  }

  llvm::Value *offsetBy(llvm::Value *Pointer, int64_t Bytes) {
    return Bytes ? Builder.CreatePtrAdd(Pointer, Builder.getInt64(Bytes))
                 : Pointer;
  }

  /// Makes what `Emit` adds depend on `Condition`, unless that is null.
  void when(llvm::Value *Condition, llvm::function_ref<void()> Emit) {
    if (!Condition)
      return Emit();
    llvm::Instruction *Next = &*Builder.GetInsertPoint();
    llvm::DebugLoc At = Builder.getCurrentDebugLocation();
    Builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
        Condition, Next->getIterator(), /*Unreachable=*/false));
    Builder.SetCurrentDebugLocation(At);
    Emit();
    Builder.SetInsertPoint(Next);
    Builder.SetCurrentDebugLocation(At);
  }
  /// In a coroutine, makes what `Emit` adds depend on its running: its cleanups
  /// also run when it is destroyed.
  void whileRunning(llvm::function_ref<void()> Emit);

  llvm::Function &F;
  SymbolTable &Symbols;
  ModuleIndex &Index;
  bool NotesFlow;
  /// A pointer argument also shows the small struct that it points at.
  bool ShowsPointees = false;
  llvm::IRBuilder<> Builder;
  llvm::AllocaInst *Slot;

  /// A subscript's operand: its bits, or else the site of its event.
  struct Subscript {
    llvm::Value *Bits = nullptr;
    format::SiteId Site = 0;
  };
  /// The keys that have been read, by the calls that take them.
  llvm::DenseMap<const llvm::CallBase *, Subscript> Keys;

private:
  format::FunctionId Id;
};

} // namespace lstrace

#endif

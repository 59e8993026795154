// One function's LocalStateTracker: its slot in the frame, and its sites.
#ifndef LSTRACE_PASSES_TRANSFORM_TRACKER_H
#define LSTRACE_PASSES_TRANSFORM_TRACKER_H

#include "Markers.h"
#include "format/ExceptionHooks.h"
#include "metadata/SymbolTable.h"

namespace lstrace {

/// A value as a marker takes it.
struct Operands {
  ValueForm Form = ValueForm::None;
  llvm::SmallVector<llvm::Value *, 4> Values = {};
};

class Tracker {
public:
  Tracker(llvm::Function &F, SymbolTable &Symbols)
      : F(F), Symbols(Symbols), Builder(F.getContext()),
        Id(Symbols.function(F)) {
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

  /// A site at the current location, to be filled in further.
  format::Site site(format::EventKind Kind) {
    llvm::DebugLoc At = Builder.getCurrentDebugLocation();
    return {Kind, 0, Id, Symbols.file(At->getFile()), At.getLine()};
  }

  void log(MarkerEvent Event, const format::Site &Site,
           const Operands &Value = {}) {
    assert(kindOf(Event) == Site.Kind && "the marker is of another kind");
    emitMarker(Builder, Event, Value.Form, Slot,
               Builder.getInt32(Symbols.site(Site)), Value.Values);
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

  /// In a coroutine, makes what `Emit` adds depend on its running: its cleanups
  /// also run when it is destroyed.
  void whileRunning(llvm::function_ref<void()> Emit);

  llvm::Function &F;
  SymbolTable &Symbols;
  llvm::IRBuilder<> Builder;
  llvm::AllocaInst *Slot;

private:
  format::FunctionId Id;
};

} // namespace lstrace

#endif

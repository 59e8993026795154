#include "lowering/Captures.h"

#include "CalleeName.h"
#include "Markers.h"
#include "format/CaptureHooks.h"
#include "format/ExceptionHooks.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The calls of capture hooks whose values still hold, the oldest first.
using Unchanged = SmallVector<CallInst *, 4>;

/// Drops the values that the instruction may change.
void pass(const Instruction &I, Unchanged &Earlier) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  StringRef Callee = calleeName(I);
  // A watch fills its variable.
  if (!I.mayWriteToMemory() ||
      (Intrinsic && Intrinsic->isAssumeLikeIntrinsic()) ||
      (isSilentHook(I) && Callee != LSTRACE_HOOK_PREFIX "watch") ||
      Callee == LSTRACE_HOOK_PREFIX "capture_change")
    return;
  const auto *Store = dyn_cast<StoreInst>(&I);
  const Value *Target = Store && I.hasMetadata(LLVMContext::MD_nosanitize)
                            ? getUnderlyingObject(Store->getPointerOperand())
                            : nullptr;
  // The tracer's own slots are reached by no other pointer.
  erase_if(Earlier, [&](const CallInst *Each) {
    return !isa_and_nonnull<AllocaInst>(Target) ||
           getUnderlyingObject(Each->getArgOperand(0)) == Target;
  });
}

void emitCapture(const Marker &Captured, Unchanged &Earlier) {
  IRBuilder<> Builder(Captured.Call);
  SmallVector<Value *> Operands = Captured.operands();
  if (Captured.Form == ValueForm::Exception) {
    emitHook(Builder, LSTRACE_DECLARED(capture_exception),
             ArrayRef(Operands).take_front(2));
    return;
  }
  Operands.truncate(3);
  auto *Same = find_if(Earlier, [&](const CallInst *Each) {
    return std::equal(Operands.begin(), Operands.end(), Each->arg_begin());
  });
  if (Same != Earlier.end()) {
    Operands.push_back(*Same);
    emitHook(Builder, LSTRACE_DECLARED(capture_again), Operands);
    return;
  }
  constexpr size_t MostRemembered = 8;
  if (Earlier.size() == MostRemembered)
    Earlier.erase(Earlier.begin());
  Earlier.push_back(emitHook(Builder,
                             Captured.Form == ValueForm::Memory
                                 ? LSTRACE_DECLARED(capture)
                                 : LSTRACE_DECLARED(capture_unsure),
                             Operands));
}

} // namespace

void emitCaptures(Function &F) {
  DenseMap<const BasicBlock *, Unchanged> AtEnd;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    // What all paths have in common is in a block that they all pass.
    Unchanged Earlier;
    if (!pred_empty(Block))
      Earlier = AtEnd.lookup(*pred_begin(Block));
    for (const BasicBlock *From : predecessors(Block))
      erase_if(Earlier, [Other = AtEnd.lookup(From)](CallInst *Each) {
        return !is_contained(Other, Each);
      });
    for (Instruction &I : *Block) {
      std::optional<Marker> Found = Marker::of(I);
      if (!Found && !Earlier.empty())
        pass(I, Earlier);
      else if (Found && Found->isCaptured() &&
               Found->Form != ValueForm::Appended)
        emitCapture(*Found, Earlier);
    }
    if (!Earlier.empty())
      AtEnd[Block] = std::move(Earlier);
  }
}

} // namespace lstrace

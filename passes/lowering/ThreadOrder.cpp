#include "lowering/ThreadOrder.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {

/// A library function that only computes, copies or manages memory.
static bool keepsToItsThread(const Function &Declared) {
  StringRef Name = Declared.getName();
  return Declared.hasNoSync() || Declared.onlyReadsMemory() ||
         Declared.onlyAccessesInaccessibleMemOrArgMem() ||
         any_of(ArrayRef<StringRef>{"_Zn", "_Zd", "_ZNSt7__cxx1112basic_string",
                                    "_ZNKSt7__cxx1112basic_string",
                                    "_ZNSt3__112basic_string"},
                [&](StringRef Start) { return Name.starts_with(Start); }) ||
         Name.contains("_Rb_tree_") || Name.contains("_Hash_bytes") ||
         Name.contains("_rehash_policy");
}

bool ThreadOrder::maySynchronize(const Instruction &I) const {
  if (!isRealCall(I))
    return (I.isAtomic() || I.isVolatile()) &&
           !I.hasMetadata(LLVMContext::MD_nosanitize);
  const auto &Call = cast<CallBase>(I);
  const Function *Callee = Call.getCalledFunction();
  if (Call.doesNotReturn())
    return false;
  return !Callee || Callee->isInterposable() ||
         (Callee->isDeclaration() ? !keepsToItsThread(*Callee)
                                  : Synchronizing.contains(Callee));
}

ThreadOrder::ThreadOrder(const Module &M) {
  SmallVector<const Function *> Unvisited;
  // A traced function's return reads the clock if it has to.
  auto Add = [&](const Function &F) {
    if (!F.hasFnAttribute(TracedAttribute) && Synchronizing.insert(&F).second)
      Unvisited.push_back(&F);
  };
  for (const Function &F : M)
    if (any_of(instructions(F),
               [&](const Instruction &I) { return maySynchronize(I); }))
      Add(F);
  while (!Unvisited.empty())
    for (const User *Each : Unvisited.pop_back_val()->users())
      if (const auto *Call = dyn_cast<CallBase>(Each))
        Add(*Call->getFunction());
}

DenseSet<const Instruction *>
ThreadOrder::findUnordered(const Function &F, ArrayRef<PlannedRun> Runs) const {
  DenseMap<const Instruction *, const PlannedRun *> Appended;
  SmallVector<const Instruction *> Unvisited;
  for (const PlannedRun &Run : Runs)
    Appended[Run.last()] = &Run;
  for (const Instruction &I : instructions(F))
    if (maySynchronize(I))
      Unvisited.push_back(&I);

  DenseSet<const Instruction *> Unordered, Visited;
  // An allocator hands on memory that another thread has written and freed.
  for (const PlannedRun &Run : Runs)
    if (Run.Timed == Timing::Never &&
        any_of(Run.Events, [](const Marker &Each) {
          return Each.Event == MarkerEvent::Allocate;
        }))
      Unordered.insert(Run.last());
  auto Reach = [&](const Instruction &I) {
    if (!Visited.insert(&I).second)
      return;
    if (const PlannedRun *Run = Appended.lookup(&I)) {
      if (Run->Timed == Timing::Never)
        Unordered.insert(&I);
      return;
    }
    // A marker with a hook of its own may append nothing.
    if (std::optional<Marker> Found = Marker::of(I);
        Found && Found->has(HasOwnHook))
      Unordered.insert(&I);
    Unvisited.push_back(&I);
  };
  while (!Unvisited.empty()) {
    const Instruction *From = Unvisited.pop_back_val();
    if (!From->isTerminator())
      Reach(*From->getNextNode());
    else
      for (const BasicBlock *Next : successors(From))
        Reach(Next->front());
  }
  return Unordered;
}

Value *ThreadOrder::emitHasThreads(IRBuilderBase &Builder) {
  Value *IsAlone = unsanitized(Builder.CreateLoad(
      Builder.getInt8Ty(),
      Builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
          "__libc_single_threaded", Builder.getInt8Ty())));
  return Builder.CreateIsNull(IsAlone);
}

} // namespace lstrace

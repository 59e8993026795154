#include "versions/LastingLoops.h"

#include "CalleeName.h"
#include "types/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace lstrace {

static bool startsThread(const Function &F) {
  return F.getName() == "main" || any_of(F.users(), [](const User *U) {
           return is_contained({"pthread_create", "thrd_create"},
                               calleeName(*U));
         });
}

/// Reads what another thread or a signal handler may set, as a stop flag is.
static bool polls(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !Load->isSimple() && !isa<AllocaInst>(Load->getPointerOperand());
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->getName().starts_with("_ZNK"))
    return false;
  std::string Name = functionName(*Callee);
  return Name.starts_with("std::atomic") || Name.starts_with("std::__atomic") ||
         Name.starts_with("std::stop_token");
}

static bool lasts(const Loop &Each) {
  SmallVector<BasicBlock *> Exits;
  Each.getExitBlocks(Exits);
  return all_of(Exits, std::mem_fn(&BasicBlock::isEHPad)) ||
         any_of(Each.blocks(),
                [](const BasicBlock *Block) { return any_of(*Block, polls); });
}

SmallVector<BasicBlock *> blocksOfLastingLoops(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<BasicBlock *> Blocks;
  for (const Loop *Outermost : Loops)
    if (startsThread(F) || lasts(*Outermost))
      append_range(Blocks, Outermost->blocks());
  return Blocks;
}

} // namespace lstrace

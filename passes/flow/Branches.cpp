#include "flow/Branches.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace lstrace {

Branches::Branches(Function &F) : Dominators(F) {
  // With its way out by an exception, no block would surely follow a call.
  SmallVector<std::pair<InvokeInst *, BasicBlock *>> Pads;
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator())) {
      Pads.emplace_back(Invoke, Invoke->getUnwindDest());
      Invoke->setUnwindDest(Invoke->getNormalDest());
    }
  PostDominators.recalculate(F);
  for (auto [Invoke, Pad] : Pads)
    Invoke->setUnwindDest(Pad);
}

BasicBlock *Branches::runsWith(const BasicBlock &Block) const {
  const DomTreeNode *Node = Dominators.getNode(&Block);
  BasicBlock *Above =
      Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
  return Above && (Block.isEHPad() || PostDominators.dominates(&Block, Above))
             ? Above
             : nullptr;
}

Value *Branches::conditionOf(const BasicBlock &Block) {
  const Instruction *Last = Block.getTerminator();
  if (const auto *Branch = dyn_cast<BranchInst>(Last))
    return Branch->isConditional() ? Branch->getCondition() : nullptr;
  return isa<SwitchInst, IndirectBrInst>(Last) ? Last->getOperand(0) : nullptr;
}

} // namespace lstrace

// Which branches decide whether a block runs, exceptions aside.
#ifndef LSTRACE_PASSES_FLOW_BRANCHES_H
#define LSTRACE_PASSES_FLOW_BRANCHES_H

#include "llvm/Analysis/PostDominators.h"

namespace lstrace {

class Branches {
public:
  explicit Branches(llvm::Function &F);

  /// The block above it that runs just when it does. Null if there is none:
  /// then the ways into it decide.
  llvm::BasicBlock *runsWith(const llvm::BasicBlock &Block) const;
  bool isReachable(const llvm::BasicBlock &Block) const {
    return Dominators.isReachableFromEntry(&Block);
  }
  /// Whether `Later` never runs without it.
  bool precedes(const llvm::BasicBlock &Block,
                const llvm::BasicBlock &Later) const {
    return Dominators.dominates(&Block, &Later);
  }

  /// What the block's terminator tests, or null.
  static llvm::Value *conditionOf(const llvm::BasicBlock &Block);

private:
  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
};

} // namespace lstrace

#endif

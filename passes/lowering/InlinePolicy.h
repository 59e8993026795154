// Chooses the runs that are appended in line, at four times a hook call's size.
#ifndef LSTRACE_PASSES_LOWERING_INLINEPOLICY_H
#define LSTRACE_PASSES_LOWERING_INLINEPOLICY_H

#include "lowering/Runs.h"

namespace lstrace {

/// Decides for all at once, as appending in line changes the blocks.
/// `Unordered` is from ThreadOrder.
llvm::DenseSet<const PlannedRun *>
chooseInlineRuns(llvm::Function &F, llvm::ArrayRef<PlannedRun> Runs,
                 const llvm::DenseSet<const llvm::Instruction *> &Unordered);
/// The blocks whose runs of flow nodes are.
llvm::DenseSet<const llvm::BasicBlock *>
chooseInlineNodeBlocks(llvm::Function &F);

} // namespace lstrace

#endif

// A call in progress never changes its version, so a function that is inlined
// without its check into an event loop could never be switched on.
#ifndef LSTRACE_PASSES_VERSIONS_LASTINGLOOPS_H
#define LSTRACE_PASSES_VERSIONS_LASTINGLOOPS_H

#include "llvm/IR/Function.h"

namespace lstrace {

/// The blocks of the loops that look as if they last as long as their thread.
llvm::SmallVector<llvm::BasicBlock *> blocksOfLastingLoops(llvm::Function &F);

} // namespace lstrace

#endif

// Turns the markers of flow nodes into appends.
#ifndef LSTRACE_PASSES_LOWERING_NODELOWERING_H
#define LSTRACE_PASSES_LOWERING_NODELOWERING_H

#include "lowering/RunTable.h"

namespace lstrace {

/// `Events` are the function's other runs, whose markers are still in place.
/// With `MayGrow`, nodes may be copied to make their runs longer.
void lowerNodes(llvm::Function &F, llvm::ArrayRef<PlannedRun> Events,
                bool MayGrow, RunTable &Table);

} // namespace lstrace

#endif

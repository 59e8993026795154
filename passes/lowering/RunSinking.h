// Carries the run that ends a block into the blocks that follow it, where it
// joins their first runs. A path then appends fewer records.
#ifndef LSTRACE_PASSES_LOWERING_RUNSINKING_H
#define LSTRACE_PASSES_LOWERING_RUNSINKING_H

#include "lowering/Runs.h"

namespace lstrace {

/// Every path keeps its markers, in their order.
void sinkRuns(llvm::Function &F, CallLinking &Links, const RunPlanner &Planner);

} // namespace lstrace

#endif

// Where a loop's summary shows that only the loop's own stores can change an
// array, the array's watch need not follow each of them. It is brought up to
// date once, on the way out.
#ifndef LSTRACE_PASSES_ANALYSIS_LOOPHOISTING_H
#define LSTRACE_PASSES_ANALYSIS_LOOPHOISTING_H

#include "analysis/TracePlan.h"

namespace lstrace {

/// Moves refreshes from the plan's steps to its `AfterLoops`.
void hoistRefreshes(TracePlan &Plan, const WriteEffects &Effects);

} // namespace lstrace

#endif

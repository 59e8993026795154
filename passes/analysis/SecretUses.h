// LSTRACE_SKIP marks a place, and does not follow the data. This finds where
// selected code moves skipped data to a place that is recorded.
#ifndef LSTRACE_PASSES_ANALYSIS_SECRETUSES_H
#define LSTRACE_PASSES_ANALYSIS_SECRETUSES_H

#include "analysis/ModuleIndex.h"

namespace lstrace {

/// Warns of each such copy. Where a map is given a skipped key, it also marks
/// the keys of that type of map as skipped, so call it before making any plan.
void checkSecretUses(const Selection &Selected, ModuleIndex &Index);

} // namespace lstrace

#endif

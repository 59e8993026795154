// Makes every way out by an exception pass through the function's own code, as
// if its body were in a try/finally.
#ifndef LSTRACE_PASSES_TRANSFORM_UNWINDPATHS_H
#define LSTRACE_PASSES_TRANSFORM_UNWINDPATHS_H

#include "transform/Snapshots.h"
#include "transform/WatchProbes.h"

namespace lstrace {

/// It replaces calls, so it comes after all else that uses the plan's steps.
void addUnwindPaths(Tracker &Call, WatchProbes &Watches, Snapshots &Handed,
                    const TracePlan &Plan);

} // namespace lstrace

#endif

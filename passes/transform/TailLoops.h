// Keeps a function that calls itself in tail position a loop.
#ifndef LSTRACE_PASSES_TRANSFORM_TAILLOOPS_H
#define LSTRACE_PASSES_TRANSFORM_TAILLOOPS_H

#include "analysis/TailCalls.h"
#include "transform/Tracker.h"

namespace lstrace {

/// Call it last, when the function has all of its markers.
void loopTailCalls(Tracker &Call, llvm::ArrayRef<SelfTailCall> TailCalls);

} // namespace lstrace

#endif

// A coroutine's instance id, and the events of its state machine.
#ifndef LSTRACE_PASSES_TRANSFORM_COROUTINEEVENTS_H
#define LSTRACE_PASSES_TRANSFORM_COROUTINEEVENTS_H

#include "transform/WatchProbes.h"

namespace lstrace {

/// These three add their code where the tracker's builder is. The first returns
/// the new instance id.
llvm::Value *beginCoroutine(Tracker &Call);
void logResume(Tracker &Call);
/// Notes that the coroutine is not running.
void markStopped(Tracker &Call);

/// Suspensions, resumptions, and each way in which the body can end.
void addCoroutineEvents(Tracker &Call, WatchProbes &Watches,
                        const TracePlan &Plan);

} // namespace lstrace

#endif

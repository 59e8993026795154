// With flow, each call has a Line event that names its callee. The event is a
// step, so `explain` can name the line that passed a wrong argument.
#ifndef LSTRACE_PASSES_TRANSFORM_CALLEVENTS_H
#define LSTRACE_PASSES_TRANSFORM_CALLEVENTS_H

#include "analysis/FlowPlan.h"
#include "transform/Tracker.h"

namespace lstrace {

/// Takes the place of addLineEvents.
void addCallEvents(Tracker &Call, const TracePlan &Plan, const FlowPlan &Flow);

} // namespace lstrace

#endif

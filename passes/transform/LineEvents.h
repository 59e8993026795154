// A reader takes the line that a call has reached from its latest event. This
// adds a Line event before each call at which that could be another line.
#ifndef LSTRACE_PASSES_TRANSFORM_LINEEVENTS_H
#define LSTRACE_PASSES_TRANSFORM_LINEEVENTS_H

#include "analysis/TracePlan.h"
#include "transform/Tracker.h"

namespace lstrace {

/// It comes after all the markers but those in landing pads.
void addLineEvents(Tracker &Call, const TracePlan &Plan);

} // namespace lstrace

#endif

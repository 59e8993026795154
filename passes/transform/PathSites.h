// Turns a place into a site's variable and steps, and the fields that go with
// them.
#ifndef LSTRACE_PASSES_TRANSFORM_PATHSITES_H
#define LSTRACE_PASSES_TRANSFORM_PATHSITES_H

#include "analysis/Place.h"
#include "transform/Tracker.h"

namespace lstrace {

struct PathSite {
  format::Site Event;
  MarkerEvent Marker;
  /// Those that follow the value: subscripts, then the address.
  llvm::SmallVector<llvm::Value *, 3> Fields = {};
};

/// A store's site at the current location. `Pointer` is the place's address.
/// It adds the events for any keys, before the calls that take them.
PathSite describeStore(Tracker &Call, const Place &Target,
                       llvm::Value *Pointer);

llvm::Value *addressOf(Tracker &Call, const Place &Target);

/// Notes that the event is a change that `Cause` made. It may be null.
void setCause(Tracker &Call, format::Site &Event,
              const llvm::Instruction *Cause);

/// The type of the value that a variable shows: a reference's is its target's.
const llvm::DIType *shownType(const Variable &Local);
format::VariableId variableId(Tracker &Call, const Variable &Local);

} // namespace lstrace

#endif

// Packs the usual values with plain loads: strings, vectors, lists and maps
// that are sound and fit one record. It gives up on any other, and at a fault.
// Its tokens are exactly Walker's, so that the hashes of the two agree.
#ifndef LSTRACE_RUNTIME_VALUES_QUICKWALKER_H
#define LSTRACE_RUNTIME_VALUES_QUICKWALKER_H

#include "SafeRead.h"
#include "values/Changes.h"
#include "values/Packer.h"

namespace lstrace::runtime {

// These are for lstraceTry. They return the end of their tokens, or null.

/// With no `Data`, it reads the object at its address, which may be wild.
Cursor walkObjectQuickly(Packer &Out, Cursor At, const ObjectBytes &Object,
                         const format::ValuePart &Parts);
Cursor walkPartQuickly(Packer &Out, Cursor At, const ObjectBytes &Object,
                       const format::ValuePart &Part);

} // namespace lstrace::runtime

#endif

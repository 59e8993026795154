// Starts a chunk with the last records that its thread's open calls wrote, so
// that their variables are known after the ring has wrapped.
#ifndef LSTRACE_RUNTIME_KEPT_LASTVALUES_H
#define LSTRACE_RUNTIME_KEPT_LASTVALUES_H

#include "format/Layout.h"

namespace lstrace::runtime {

/// Adds them after `To`'s restated calls. `From` is the chunk before it.
void keepLastValues(format::ChunkHeader &To, const format::ChunkHeader &From,
                    bool HasFibers);

} // namespace lstrace::runtime

#endif

// Lets a scan of a full chunk leap over the inside of a call that has ended.
#ifndef LSTRACE_RUNTIME_KEPT_ENDEDCALLS_H
#define LSTRACE_RUNTIME_KEPT_ENDEDCALLS_H

#include "format/HookOffsets.h"
#include "kept/OpenCalls.h"

namespace lstrace::runtime {

/// A record's place is known only from the one before it. So each entry that
/// reads the clock leaves its token here, by its place in the ring. One that is
/// stale has another chunk's serial number.
extern "C" constinit format::Token LstraceSignposts[1 << LSTRACE_SIGNPOST_BITS];

/// Returns the offset of a record before `End`, such that all from `First` up
/// to it lie within a call that is not among `Open`. That is `First` if it
/// finds no other. Calls must nest, as they do where there are no fibers.
uint32_t leapInEndedCall(const format::ChunkHeader &Chunk, uint32_t First,
                         uint32_t End, RestatedCalls Open);

} // namespace lstrace::runtime

#endif

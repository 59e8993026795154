// Starts a chunk with copies of the enter records of its thread's open calls,
// so that they are known after the ring has wrapped.
#ifndef LSTRACE_RUNTIME_OPENCALLS_H
#define LSTRACE_RUNTIME_OPENCALLS_H

#include "format/Layout.h"

namespace lstrace::runtime {

/// The most that is copied: 256 calls of the largest kind.
inline constexpr uint32_t MaxRestatedSize = 16 << 10;

/// Sets `To`'s `Current`, `Start` and `Used`. `From`, the chunk before it, may
/// be null. If the calls take more than `Budget` bytes, the innermost and the
/// outermost are kept.
void restateOpenCalls(format::ChunkHeader &To, uint32_t Budget,
                      const format::ChunkHeader *From, format::Token Current);

} // namespace lstrace::runtime

#endif

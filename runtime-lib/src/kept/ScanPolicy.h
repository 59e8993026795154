// Decides how much of a full chunk to scan for last values. Only a call that
// outlasts the ring needs them, so functions that keep ending sooner are given
// up on, and their hot loops then cost nothing.
#ifndef LSTRACE_RUNTIME_KEPT_SCANPOLICY_H
#define LSTRACE_RUNTIME_KEPT_SCANPOLICY_H

#include "format/Layout.h"

namespace lstrace::runtime {

struct ScanPlan {
  /// The records to scan, as offsets in the chunk.
  uint32_t First;
  uint32_t End;
  /// How many of the innermost open calls wrote what the scan will not see.
  uint32_t Unseen = 0;
  /// Among fibers, a call can run while one that it began is open.
  bool CallsNest = false;
};

/// `To` has its restated calls, and follows `From`.
ScanPlan planScan(const format::ChunkHeader &To,
                  const format::ChunkHeader &From);

} // namespace lstrace::runtime

#endif

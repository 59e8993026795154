// Passes a long trace on to the disk as it grows, and frees its cached pages.
// New blocks then get memory that was just in use, and the trace does not crowd
// the program's own files out of the cache.
#ifndef LSTRACE_RUNTIME_WRITEBEHIND_H
#define LSTRACE_RUNTIME_WRITEBEHIND_H

#include "TraceFile.h"

namespace lstrace::runtime {

class WriteBehind {
public:
  /// Call it after each spill. A slow disk does not set the pace: while one
  /// window is being written, the rest stays in the cache.
  void advance(TraceFile &File);

private:
  /// A short trace is left in the cache, for its reader.
  static constexpr uint64_t Kept = 64 << 20;

  /// The window that the disk was given last.
  uint64_t Start = Kept;
  uint64_t End = Kept;
  /// The file's size at which to look again.
  uint64_t NextLook = Kept;
};

} // namespace lstrace::runtime

#endif

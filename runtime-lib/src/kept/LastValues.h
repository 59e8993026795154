// Writes a chunk's kept records: those that hold the last values of the calls
// that are open at its start.
#ifndef LSTRACE_RUNTIME_KEPT_LASTVALUES_H
#define LSTRACE_RUNTIME_KEPT_LASTVALUES_H

#include "kept/OpenCalls.h"

namespace lstrace::runtime {

inline constexpr format::Token NoCallHasEnded = ~format::Token{0};

struct ValueSource {
  /// The thread's chunk before the one that gets the values.
  const format::ChunkHeader &Full;
  /// If it is a token: only that call and later ones ran in `Full`, and they
  /// have all ended since. They then keep nothing, and `Full` is not scanned.
  format::Token FirstEnded;
  /// Among fibers, a call can run while a call that it began is open.
  bool CallsNest;
};

/// These two are for a chunk that has its restated calls, and no records yet.
void appendLastValues(format::ChunkHeader &To, const ValueSource &From);
void leaveRoomForLastValues(format::ChunkHeader &To);

/// Uses that room. A reader of the chunk sees all of the values or none.
void fillInLastValues(format::ChunkHeader &To, const ValueSource &From);

} // namespace lstrace::runtime

#endif

// Why events are missing.
#ifndef LSTRACE_READER_GAP_H
#define LSTRACE_READER_GAP_H

#include "format/Layout.h"

#include "llvm/ADT/StringRef.h"

namespace lstrace {

enum class GapCause : uint8_t {
  Overwritten,
  NoSpace,
  NoChunk,
  TooManyRuns,
  NoTable,
  Paused,
  MissingHop,
  Cut,
  Damaged,
};

GapCause causeOf(format::Loss Loss);
/// The `cause` field of the JSON.
llvm::StringRef nameOf(GapCause Cause);
/// The cause in words, with the cure if there is one.
llvm::StringRef explain(GapCause Cause);

} // namespace lstrace

#endif

// Copies a trace while its process goes on writing it.
#ifndef LSTRACE_CONTROL_SNAPSHOT_H
#define LSTRACE_CONTROL_SNAPSHOT_H

#include "llvm/Support/Error.h"

namespace lstrace {

/// A chunk that is overwritten meanwhile is left out, which reads as a gap.
llvm::Error writeSnapshot(llvm::StringRef Trace, llvm::raw_ostream &OS);

} // namespace lstrace

#endif

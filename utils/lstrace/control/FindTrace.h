// From a process id to its trace, with neither ptrace nor the process's help.
#ifndef LSTRACE_CONTROL_FINDTRACE_H
#define LSTRACE_CONTROL_FINDTRACE_H

#include "llvm/Support/Error.h"

namespace lstrace {

/// A path that opens the trace of `Target`: a process id, or else a path.
llvm::Expected<std::string> findTrace(llvm::StringRef Target);

/// Puts "process 71" or the path in front of an error.
llvm::Error errorAbout(llvm::StringRef Target, llvm::Error Cause);

} // namespace lstrace

#endif

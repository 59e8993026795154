// Runs a command of any length. One that is too long for the kernel is handed
// over as a response file, which clang and its tools all accept.
#ifndef LSTRACE_WRAPPER_EXECUTE_H
#define LSTRACE_WRAPPER_EXECUTE_H

#include "wrapper/Installation.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace lstrace {

/// Returns only if the command cannot be run.
llvm::Error replaceProcess(Arguments Command);

/// Gives the exit status. `Redirects` are as for llvm::sys::ExecuteAndWait.
llvm::Expected<int>
runAndWait(Arguments Command,
           llvm::ArrayRef<std::optional<llvm::StringRef>> Redirects = {});

} // namespace lstrace

#endif

// lstrace-clang, lstrace-clang++ and lstrace-clang-scan-deps.
#ifndef LSTRACE_WRAPPER_WRAPPER_H
#define LSTRACE_WRAPPER_WRAPPER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace lstrace {

/// Runs the tool whose name is "clang" and then `Suffix`. Returns the exit
/// status, unless that tool has replaced this process.
int runWrapper(llvm::StringRef Suffix, llvm::ArrayRef<const char *> Argv);

} // namespace lstrace

#endif

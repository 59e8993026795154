// lstrace-clang and lstrace-clang++.
#ifndef LSTRACE_WRAPPER_WRAPPER_H
#define LSTRACE_WRAPPER_WRAPPER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace lstrace {

/// Becomes clang, or with the `Suffix` "++", clang++. Returns only on failure.
int runWrapper(llvm::StringRef Suffix, llvm::ArrayRef<const char *> Argv);

} // namespace lstrace

#endif

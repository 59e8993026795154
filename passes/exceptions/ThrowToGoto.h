// Lets a throw branch to its function's own landing pad:
//
//     clause = begin_throw(object, type, destructor, the pad's catch types)
//     if (clause) goto the code after the landingpad, with what it would yield
//     __cxa_throw(object, type, destructor)
//
// The C++ runtime still does the matching, and owns the exception.
#ifndef LSTRACE_PASSES_EXCEPTIONS_THROWTOGOTO_H
#define LSTRACE_PASSES_EXCEPTIONS_THROWTOGOTO_H

#include "llvm/IR/Instructions.h"

namespace lstrace {

/// Why `Throw`, a call of __cxa_throw, cannot become a branch; or empty.
llvm::StringRef gotoObstacle(const llvm::InvokeInst &Throw);

void convertToGoto(llvm::InvokeInst &Throw);

} // namespace lstrace

#endif

// Compiles a description into a format::CaptureRoutine.
#ifndef LSTRACE_PASSES_CAPTURES_ROUTINES_H
#define LSTRACE_PASSES_CAPTURES_ROUTINES_H

#include "ValueDescription.h"

#include "llvm/IR/Function.h"

namespace lstrace {

/// For an object that has no text.
llvm::Function *routineOfObject(llvm::Module &M,
                                const ValueDescription &Described);
/// For one of an object's hashed parts, as an object of its own.
llvm::Function *routineOfPart(llvm::Module &M, const PartDescription &Part);

} // namespace lstrace

#endif

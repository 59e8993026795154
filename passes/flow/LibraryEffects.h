// What the C library's functions do to labels. Any other function that was
// compiled without the flag voids those of the bytes that it changes.
#ifndef LSTRACE_PASSES_FLOW_LIBRARYEFFECTS_H
#define LSTRACE_PASSES_FLOW_LIBRARYEFFECTS_H

#include "flow/Registers.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace lstrace {

/// Adds the code for a call that allocates, fills or copies memory.
void addLibraryEffects(llvm::CallBase &Call, Registers &Values);

/// Whether its result is computed from its arguments alone, as `sqrt`'s is.
bool isArithmetic(const llvm::CallBase &Call,
                  const llvm::TargetLibraryInfo &Library);

/// For memcpy, memmove and memset in any spelling. `From` is the byte, for a
/// fill.
void emitCopy(llvm::IRBuilderBase &Builder, Registers &Values, llvm::Value *To,
              llvm::Value *From, llvm::Value *Size);

} // namespace lstrace

#endif

// Calls the hooks that copy values from memory, ahead of their events.
#ifndef LSTRACE_PASSES_LOWERING_CAPTURES_H
#define LSTRACE_PASSES_LOWERING_CAPTURES_H

#include "llvm/IR/Function.h"

namespace lstrace {

/// For each of its captured markers, which stay. A value that is passed on with
/// no write between, as from a result to an argument, is walked once.
void emitCaptures(llvm::Function &F);

} // namespace lstrace

#endif

// The fast path in line, as x86-64 assembly. It is the restartable sequence of
// runtime-lib/src/Hooks-x86_64.S.
#ifndef LSTRACE_PASSES_LOWERING_INLINEAPPEND_H
#define LSTRACE_PASSES_LOWERING_INLINEAPPEND_H

#include "lowering/RunTable.h"

namespace lstrace {

/// More could leave the register allocator with none to give.
unsigned maxInlineValues(format::RunKind Kind);

/// `Values` are the run's, as i64s and then i32s. `Ticks` may be null. Returns
/// an i1 that is true if nothing was appended, and the hook must be called.
llvm::Value *emitInlineAppend(llvm::IRBuilderBase &Builder,
                              const PlannedRun &Run, RunPlace Place,
                              llvm::ArrayRef<llvm::Value *> Values,
                              llvm::Value *Ticks);

} // namespace lstrace

#endif

// All that the lowering knows of the processor. One file implements it for
// each.
#ifndef LSTRACE_PASSES_LOWERING_MACHINE_H
#define LSTRACE_PASSES_LOWERING_MACHINE_H

#include "lowering/RunTable.h"

namespace lstrace {

bool canAppendInline(const llvm::Module &M);

/// The kernel reads an armed descriptor at the thread's next preemption, by
/// which time a library may have been unloaded. Code that is compiled for a
/// program saves the cost of disarming: see format::Module::StaysArmed.
bool staysArmed(const llvm::Module &M);

/// More could leave the register allocator with none to give.
unsigned maxInlineValues(format::RunKind Kind);

/// `Values` are the run's, as i64s and then i32s. Returns an i1
/// that is true if nothing was appended, and the hook must be called.
llvm::Value *emitInlineAppend(llvm::IRBuilderBase &Builder,
                              const PlannedRun &Run, RunPlace Place,
                              llvm::ArrayRef<llvm::Value *> Values);

/// A write to format::ThreadCursor.
enum class ClockNote : uint8_t { MakeDue, GiveTicket, TakeTicket };
void emitClockNote(llvm::IRBuilderBase &Builder, ClockNote Note);

/// Keeps the module's hook calls from the lazy binder, which would overwrite
/// registers that they keep. Call it once they have all been made.
void bindHooksEagerly(llvm::Module &M);

} // namespace lstrace

#endif

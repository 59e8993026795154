// With flow: records a test's assertions, for `lstrace explain` to start from.
#ifndef LSTRACE_PASSES_TRANSFORM_ASSERTIONEVENTS_H
#define LSTRACE_PASSES_TRANSFORM_ASSERTIONEVENTS_H

#include "transform/Tracker.h"

namespace lstrace {

/// Logs each operand that the call hands to an assertion, before the call.
void logCheckedOperands(Tracker &Call, llvm::CallBase &Made);

/// Names the module's traced tests in the table, and has each assertion that
/// fails leave evidence, whether or not its function is traced.
void addTestEvidence(llvm::Module &M, SymbolTable &Symbols, ModuleIndex &Index);

} // namespace lstrace

#endif

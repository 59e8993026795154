// Keeps the labels that explain a crash: those of a pointer, a divisor, or the
// test that made a library give up.
#ifndef LSTRACE_PASSES_FLOW_TROUBLES_H
#define LSTRACE_PASSES_FLOW_TROUBLES_H

#include "flow/Registers.h"

namespace lstrace {

/// Adds a hook before the instruction, if the program could fail there.
void noteTrouble(llvm::Instruction &I, Registers &Values, bool IsSelected);

} // namespace lstrace

#endif

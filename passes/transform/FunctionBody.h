// Carries out one function's plan.
#ifndef LSTRACE_PASSES_TRANSFORM_FUNCTIONBODY_H
#define LSTRACE_PASSES_TRANSFORM_FUNCTIONBODY_H

#include "Markers.h"
#include "analysis/TracePlan.h"
#include "metadata/SymbolTable.h"

namespace lstrace {

void instrumentBody(const TracePlan &Plan, SymbolTable &Symbols,
                    ModuleIndex &Index, bool NotesFlow, bool IsAnnotated);

/// Where code that runs right after an instruction goes. Null if nothing can.
llvm::Instruction *pointAfter(llvm::Instruction &I);

} // namespace lstrace

#endif

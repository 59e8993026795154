// Finds the members that are skipped and the classes that are views.
#ifndef LSTRACE_PASSES_SELECTION_TYPEMARKING_H
#define LSTRACE_PASSES_SELECTION_TYPEMARKING_H

#include "selection/RuleList.h"

#include "llvm/IR/Module.h"

namespace lstrace {

/// Leaves the marks of types/TypeMarks.h in the debug info, and removes the
/// annotation calls around skipped members. Reports a bad view as an error.
/// Returns whether any member is skipped.
bool markTypes(llvm::Module &M, RuleList &Rules);

} // namespace lstrace

#endif

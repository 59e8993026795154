// Where a function returns. Clang gives its `ret` the place of a sole return
// statement, but that of the closing brace if there are several, or if a
// variable's lifetime ends between them.
#ifndef LSTRACE_PASSES_ANALYSIS_RETURNSTATEMENT_H
#define LSTRACE_PASSES_ANALYSIS_RETURNSTATEMENT_H

#include "analysis/VariableDiscovery.h"

namespace lstrace {

/// Null if it returns nothing, or if clang has done without one.
llvm::Value *resultSlot(llvm::Function &F);

/// The writes of the result, which are those of the return statements. If they
/// are all on one line, the first alone. None if a variable is the result.
llvm::SmallVector<llvm::Instruction *, 1>
returnStatements(llvm::Function &F, const FunctionVariables &Variables);

} // namespace lstrace

#endif

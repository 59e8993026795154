// Where a function returns. Clang gives its `ret` the place of a sole return
// statement, but that of the closing brace if a variable's lifetime ends
// between them, which it marks only when it optimizes.
#ifndef LSTRACE_PASSES_ANALYSIS_RETURNSTATEMENT_H
#define LSTRACE_PASSES_ANALYSIS_RETURNSTATEMENT_H

#include "analysis/VariableDiscovery.h"

namespace lstrace {

/// A write of the result, if all such writes are on one line.
const llvm::Instruction *
soleReturnStatement(const llvm::Function &F,
                    const FunctionVariables &Variables);

} // namespace lstrace

#endif

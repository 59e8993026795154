// Where a function returns. Clang gives its `ret` the place of a sole return
// statement, but that of the closing brace if there are several, or if a
// variable's lifetime ends between them.
#ifndef LSTRACE_PASSES_ANALYSIS_RETURNSTATEMENT_H
#define LSTRACE_PASSES_ANALYSIS_RETURNSTATEMENT_H

#include "analysis/VariableDiscovery.h"

namespace lstrace {

/// Null if it returns nothing, or if clang has done without one.
llvm::Value *resultSlot(llvm::Function &F);

/// An instruction of each return statement: the writes of the result, of which
/// the first is enough if they are all on one line. Where there is no result,
/// or a variable is the result, those that stand at the keyword in the source.
llvm::SmallVector<llvm::Instruction *, 1>
returnStatements(llvm::Function &F, const FunctionVariables &Variables);

/// For a function that has none of those: where its result is computed, if the
/// `ret` stands at the closing brace. Clang leaves no instruction of a sole
/// `return 0;`, so that line is looked up in the source.
llvm::DebugLoc placeOfSoleReturn(const llvm::ReturnInst &Return);

} // namespace lstrace

#endif

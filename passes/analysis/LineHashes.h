// A hash of the code of each line of a function. With these, a trace can tell
// which statements differ from another build's, without either's sources.
#ifndef LSTRACE_PASSES_ANALYSIS_LINEHASHES_H
#define LSTRACE_PASSES_ANALYSIS_LINEHASHES_H

#include "format/Table.h"

#include "llvm/IR/Function.h"

namespace lstrace {

/// In the order of the lines. For a function that is as Clang has emitted it.
///
/// A hash covers operators, constants, and the names of variables and members.
/// It leaves out what an edit elsewhere would change: line numbers, file names,
/// members' offsets, and the names of callees, which the sites have.
std::vector<format::LineHash> hashLines(const llvm::Function &F);

} // namespace lstrace

#endif

// A number of one or two bytes that holds the fill for unset memory may hold it
// by chance. It is taken for unset only where the function never stores to it.
#ifndef LSTRACE_PASSES_ANALYSIS_UNSTOREDBYTES_H
#define LSTRACE_PASSES_ANALYSIS_UNSTOREDBYTES_H

#include "analysis/VariableDiscovery.h"

namespace lstrace {

/// Whether `Storage` holds a new variable with such a short part that no
/// instruction of the function writes.
bool hasUnstoredByte(llvm::Value &Storage, const FunctionVariables &Variables);

} // namespace lstrace

#endif

// Marks where the life of an object begins or ends, so that a reader does not
// give a new object the values of the last one at its address.
#ifndef LSTRACE_PASSES_TRANSFORM_ALLOCATIONS_H
#define LSTRACE_PASSES_TRANSFORM_ALLOCATIONS_H

#include "analysis/TracePlan.h"
#include "metadata/SymbolTable.h"

namespace lstrace {

/// Call it once the planned functions are instrumented. With `InUntracedCode`,
/// other functions get marks too, such as std::make_unique and implicit
/// constructors; but only for the classes that traced code points to.
void markAllocations(const std::deque<TracePlan> &Plans, SymbolTable &Symbols,
                     ModuleIndex &Index, bool InUntracedCode);

} // namespace lstrace

#endif

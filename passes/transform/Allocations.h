// Marks where the life of an object begins or ends, so that a reader does not
// give a new object the values of the last one at its address.
#ifndef LSTRACE_PASSES_TRANSFORM_ALLOCATIONS_H
#define LSTRACE_PASSES_TRANSFORM_ALLOCATIONS_H

#include "analysis/TracePlan.h"
#include "metadata/SymbolTable.h"

#include "llvm/IR/ValueHandle.h"

namespace lstrace {

struct DeclaredLocal {
  const Variable *Local;
  /// It follows a call that is turned into an invoke.
  llvm::WeakTrackingVH Declaration;
};

/// The locals that may need a mark. Call it before the planned functions are
/// instrumented, which replaces some of the instructions that a plan names.
std::vector<DeclaredLocal>
findDeclaredLocals(const std::deque<TracePlan> &Plans);

/// Call it once the planned functions are instrumented. With `InUntracedCode`,
/// other functions get marks too, such as std::make_unique and implicit
/// constructors; but only for the classes that traced code points to.
void markAllocations(const std::deque<TracePlan> &Plans,
                     llvm::ArrayRef<DeclaredLocal> Locals, SymbolTable &Symbols,
                     ModuleIndex &Index, bool InUntracedCode);

} // namespace lstrace

#endif

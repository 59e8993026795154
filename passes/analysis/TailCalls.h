// Finds the calls that a function makes to itself in tail position.
#ifndef LSTRACE_PASSES_ANALYSIS_TAILCALLS_H
#define LSTRACE_PASSES_ANALYSIS_TAILCALLS_H

#include "analysis/PointerOrigins.h"
#include "analysis/VariableDiscovery.h"

#include "llvm/IR/ValueHandle.h"

namespace lstrace {

struct SelfTailCall {
  /// The call may be made an invoke later.
  llvm::WeakTrackingVH Call;
  /// The line of the return that follows it.
  unsigned ReturnLine;
};

/// The calls that the optimizer would turn into a loop. Each is followed by no
/// event but the return of its own result, and its callee cannot reach the
/// caller's variables.
std::vector<SelfTailCall>
findSelfTailCalls(llvm::Function &F, const FunctionVariables &Variables,
                  const PointerOrigins &Origins,
                  llvm::ArrayRef<llvm::Instruction *> ReturnStatements);

} // namespace lstrace

#endif

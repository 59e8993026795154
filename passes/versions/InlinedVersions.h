// Follows dormant functions through the inliner. A call at a function's entry
// lists what it holds; inlining copies that call, and a pass then merges it
// into the caller's own, before it can get in an optimization's way.
#ifndef LSTRACE_PASSES_VERSIONS_INLINEDVERSIONS_H
#define LSTRACE_PASSES_VERSIONS_INLINEDVERSIONS_H

#include "llvm/IR/PassManager.h"

#include <set>

namespace lstrace {

struct InlinedVersion {
  /// Of the dormant function's switch.
  unsigned Index;
  enum Kind : uint8_t {
    Copy,  ///< Its version 0, with no check.
    Check, ///< Its check, which leads past any copies that follow it.
  } What;

  auto operator<=>(const InlinedVersion &) const = default;
};

void addInlinedVersion(llvm::Function &F, InlinedVersion Held);

/// Runs after the inliner has been through a function.
struct MergeInlinedVersionsPass
    : llvm::PassInfoMixin<MergeInlinedVersionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Removes the calls. Gives, for each of `Count` switches, those that must
/// divert their calls while it is on: itself, and the checks above its copies.
std::vector<std::set<unsigned>> takeHosts(llvm::Module &M, unsigned Count);

} // namespace lstrace

#endif

// Which of the user's tests decide whether a block runs.
//
// A block depends on one way out of a test if it surely runs after that way,
// and need not run after another. That is read off the post-dominator tree.
//
// Clang sends every `break`, `continue` and `return` that leaves a scope
// through one block of cleanups, which then switches on where it was going.
// That switch would hide the tests before it. So the tree is made of a copy of
// the flow graph that has the cleanups once for each destination. The copy has
// no edges for exceptions.
#ifndef LSTRACE_PASSES_ANALYSIS_CONTROLDEPENDENCE_H
#define LSTRACE_PASSES_ANALYSIS_CONTROLDEPENDENCE_H

#include "analysis/UserTests.h"

#include <set>

namespace lstrace {

struct Decision {
  /// An index into the tests, or `Entry`: the function was called.
  unsigned Test;
  /// Of the test's instruction.
  unsigned Successor = 0;

  static constexpr unsigned Entry = ~0U;

  auto operator<=>(const Decision &) const = default;
};

/// For each block, the decisions of which any one makes it run. A handler has
/// none, and a block that only an exception's cleanup runs is left out.
llvm::DenseMap<const llvm::BasicBlock *, std::set<Decision>>
findControlDependences(const llvm::Function &F, llvm::ArrayRef<UserTest> Tests);

} // namespace lstrace

#endif

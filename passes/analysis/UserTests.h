// Finds the tests that the user wrote: `if`, loops, `?:`, `&&`, `||` and
// `switch`. Clang also branches for cleanups, guards and casts, and those are
// left out.
#ifndef LSTRACE_PASSES_ANALYSIS_USERTESTS_H
#define LSTRACE_PASSES_ANALYSIS_USERTESTS_H

#include "analysis/PlaceFinder.h"

namespace lstrace {

struct UserTest {
  /// A conditional branch, a switch or a select. Its first operand is tested.
  llvm::Instruction *At;
  /// The source tests the opposite of that operand. Clang compiles `if (!done)`
  /// as a branch on `done` with its targets swapped.
  bool IsInverted = false;
  /// Of what a switch tests, before it is promoted.
  const llvm::DIType *Type = nullptr;
};

/// Goes by the names that Clang gives to blocks, so it needs
/// -fno-discard-value-names, and blocks that have not been split.
std::vector<UserTest> findUserTests(llvm::Function &F, PlaceFinder &Finder);

/// A value's name without the number that makes it unique.
inline llvm::StringRef stemOf(const llvm::Value &Named) {
  return Named.getName().rtrim("0123456789");
}

} // namespace lstrace

#endif

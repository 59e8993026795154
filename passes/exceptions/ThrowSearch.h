// Finds the calls that lead from a profiled handler to its throws. What it
// finds decides only what gets faster: the rewrite is right for any throw.
#ifndef LSTRACE_PASSES_EXCEPTIONS_THROWSEARCH_H
#define LSTRACE_PASSES_EXCEPTIONS_THROWSEARCH_H

#include "exceptions/Profile.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

#include <optional>

namespace lstrace {

/// The name that a profile has for `F`, and for each clone of it.
llvm::StringRef profileName(const llvm::Function &F);

/// The function that `Call` names, directly or through an alias.
llvm::Function *calleeOf(const llvm::CallBase &Call);

bool isThrow(const llvm::CallBase &Call);

/// Whether `F` has a catch clause.
bool hasHandler(const llvm::Function &F);

/// Whether `F` itself rethrows, or throws `Type`. An empty one is any type.
bool hasThrow(const llvm::Function &F, llvm::StringRef Type);

/// What inlining `F` takes from the budget.
uint64_t inlineSize(const llvm::Function &F);

/// The cheapest way from a call down to a throw.
struct Route {
  /// Of the functions that must be inlined.
  uint64_t Size = 0;
  /// Why the way cannot be taken, or empty.
  std::string Obstacle;
};

/// The search for one profile entry's throws.
class ThrowSearch {
public:
  /// How many of the entry's frames lie above a call.
  using Progress = unsigned;

  ThrowSearch(const ProfileEntry &Entry, llvm::Function &Catcher,
              llvm::FunctionAnalysisManager &Analyses);

  /// The calls under the entry's handler that lead to one of its throws, or
  /// are one.
  llvm::SmallVector<llvm::InvokeInst *> callsUnderHandler();

  /// Nothing if `Call` neither is nor leads to one of the entry's throws.
  /// `WrittenIn` is its function before any inlining.
  std::optional<Route> routeFrom(llvm::CallBase &Call, Progress Above,
                                 const llvm::Function &WrittenIn);

  /// The progress of the calls in `Callee`.
  Progress enter(const llvm::Function &Callee, Progress Above) const;

private:
  std::optional<Route> routeInside(llvm::Function &F, Progress Above);
  std::string inlineObstacle(llvm::CallBase &Call) const;

  const ProfileEntry &Entry;
  llvm::Function &Catcher;
  llvm::FunctionAnalysisManager &Analyses;
  /// The entry's frames that this module has. Untraced ones may lie between.
  llvm::SmallVector<llvm::StringRef> Frames;
  llvm::DenseMap<std::pair<llvm::Function *, Progress>, std::optional<Route>>
      Routes;
  unsigned Depth = 0;
};

} // namespace lstrace

#endif

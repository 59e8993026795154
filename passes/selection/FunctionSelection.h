// Decides which functions are traced, and says why others are not.
#ifndef LSTRACE_PASSES_SELECTION_FUNCTIONSELECTION_H
#define LSTRACE_PASSES_SELECTION_FUNCTIONSELECTION_H

#include "Config.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace lstrace {

struct Selection {
  /// In the module's order.
  llvm::SetVector<llvm::Function *> Traced;
  /// Those of them that have LSTRACE, or are lambdas in one that has.
  llvm::DenseSet<const llvm::Function *> Annotated;
  /// Those that have LSTRACE_SKIP, or that a list skips.
  llvm::DenseSet<const llvm::GlobalVariable *> SkippedGlobals;
  /// The module marks something as skipped, or uses a class that does.
  bool HasSecrets = false;
};

/// Reports a bad list as an error, and then selects nothing. If it selects a
/// function or finds a skip, it also marks the skipped members and the views.
Selection selectFunctions(llvm::Module &M, const Config &Settings);

} // namespace lstrace

#endif

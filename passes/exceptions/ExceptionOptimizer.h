// Exception-directed optimization: inlines from each hot handler down to its
// throws, and turns those into branches.
#ifndef LSTRACE_PASSES_EXCEPTIONS_EXCEPTIONOPTIMIZER_H
#define LSTRACE_PASSES_EXCEPTIONS_EXCEPTIONOPTIMIZER_H

#include "llvm/IR/PassManager.h"

namespace lstrace {

struct ExceptionConfig {
  std::string ProfilePath;
  /// A handler that ran this many times is hot.
  uint64_t Threshold = 50;
  /// The unoptimized instructions that may be inlined into one function.
  uint64_t Budget = 2000;
  /// Without it, the paths are only inlined.
  bool Rewrite = true;
};

/// Runs before the optimizer, while functions are as the profile names them.
class ExceptionOptimizerPass
    : public llvm::PassInfoMixin<ExceptionOptimizerPass> {
public:
  explicit ExceptionOptimizerPass(ExceptionConfig Config)
      : Config(std::move(Config)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  ExceptionConfig Config;
};

} // namespace lstrace

#endif

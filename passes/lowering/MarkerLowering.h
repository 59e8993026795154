// The late pass, `lstrace-lower`: turns the markers that the optimizer left
// into records, and adds the module's table.
#ifndef LSTRACE_PASSES_LOWERING_MARKERLOWERING_H
#define LSTRACE_PASSES_LOWERING_MARKERLOWERING_H

#include "llvm/IR/PassManager.h"

namespace lstrace {

struct MarkerLoweringPass : llvm::PassInfoMixin<MarkerLoweringPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace lstrace

#endif

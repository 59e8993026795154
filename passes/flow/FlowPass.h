// Makes every function of a module, selected or not, pass on where its values
// came from. It runs right after the tracing pass.
#ifndef LSTRACE_PASSES_FLOW_FLOWPASS_H
#define LSTRACE_PASSES_FLOW_FLOWPASS_H

#include "llvm/IR/PassManager.h"

namespace lstrace {

struct FlowPass : llvm::PassInfoMixin<FlowPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace lstrace

#endif

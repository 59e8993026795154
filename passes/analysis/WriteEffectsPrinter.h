// `opt -passes='print<lstrace-write-effects>'`: each call's and each loop's
// summary, by its typed selectors.
#ifndef LSTRACE_PASSES_ANALYSIS_WRITEEFFECTSPRINTER_H
#define LSTRACE_PASSES_ANALYSIS_WRITEEFFECTSPRINTER_H

#include "llvm/IR/PassManager.h"

namespace lstrace {

struct WriteEffectsPrinter : llvm::PassInfoMixin<WriteEffectsPrinter> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace lstrace

#endif

// `lstrace-fold-references`: once inlining shows that a reference is to a local
// or a global, its marker can load the value. The local then need not be in
// memory, and the runtime need not check the address. Nor does a recorded
// address keep a local in memory.
#ifndef LSTRACE_PASSES_TRANSFORM_REFERENCEFOLDING_H
#define LSTRACE_PASSES_TRANSFORM_REFERENCEFOLDING_H

#include "llvm/IR/PassManager.h"

namespace lstrace {

struct ReferenceFoldingPass : llvm::PassInfoMixin<ReferenceFoldingPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &);
};

} // namespace lstrace

#endif

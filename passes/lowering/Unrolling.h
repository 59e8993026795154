// Unrolls small loops, so that several turns can share a record.
#ifndef LSTRACE_PASSES_LOWERING_UNROLLING_H
#define LSTRACE_PASSES_LOWERING_UNROLLING_H

#include "lowering/CallLinking.h"

#include "llvm/IR/PassManager.h"

namespace lstrace {

void unrollTracedLoops(llvm::Function &F,
                       llvm::FunctionAnalysisManager &Analyses,
                       CallLinking &Links);

} // namespace lstrace

#endif

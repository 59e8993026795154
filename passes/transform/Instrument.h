// The early pass, `lstrace-instrument`: puts markers in the selected functions
// while their IR is still as clang emitted it.
#ifndef LSTRACE_PASSES_TRANSFORM_INSTRUMENT_H
#define LSTRACE_PASSES_TRANSFORM_INSTRUMENT_H

#include "Config.h"

#include "llvm/IR/PassManager.h"

namespace lstrace {

class InstrumentPass : public llvm::PassInfoMixin<InstrumentPass> {
public:
  explicit InstrumentPass(Config Settings) : Settings(std::move(Settings)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }

private:
  Config Settings;
};

} // namespace lstrace

#endif

#include "FlowPasses.h"

#include "TracingPasses.h"
#include "flow/FlowPass.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace lstrace {

static bool addNamedPass(StringRef Name, ModulePassManager &Passes,
                         ArrayRef<PassBuilder::PipelineElement>) {
  if (Name != "lstrace-flow")
    return false;
  Passes.addPass(FlowPass());
  return true;
}

void registerFlowPasses(PassBuilder &Builder) {
  // Before anything is optimized, so that every level has the same sources.
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        if (RecordFlow)
          Passes.addPass(FlowPass());
      });
  Builder.registerPipelineParsingCallback(addNamedPass);
}

} // namespace lstrace

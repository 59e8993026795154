#include "ExceptionPasses.h"

#include "exceptions/ExceptionOptimizer.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace lstrace {

static cl::opt<std::string>
    ProfilePath("lstrace-exception-profile", cl::value_desc("file"),
                cl::desc("Optimize the hot throws of this profile"));
static cl::opt<uint64_t>
    Threshold("lstrace-exception-threshold",
              cl::init(ExceptionConfig().Threshold),
              cl::desc("The count from which a handler is hot"));
static cl::opt<uint64_t>
    Budget("lstrace-exception-budget", cl::init(ExceptionConfig().Budget),
           cl::desc("The instructions that may be inlined into a function"));
static cl::opt<bool> Rewrite("lstrace-exception-rewrite",
                             cl::init(ExceptionConfig().Rewrite),
                             cl::desc("Turn hot throws into branches"));

static void addExceptionOptimizer(ModulePassManager &Passes) {
  if (ProfilePath.getNumOccurrences())
    Passes.addPass(
        ExceptionOptimizerPass({ProfilePath, Threshold, Budget, Rewrite}));
}

void registerExceptionPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        addExceptionOptimizer(Passes);
      });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "lstrace-exceptions")
          return false;
        addExceptionOptimizer(Passes);
        return true;
      });
}

} // namespace lstrace

#include "TracingPasses.h"

#include "analysis/WriteEffectsPrinter.h"
#include "lowering/MarkerLowering.h"
#include "transform/Instrument.h"
#include "transform/ReferenceFolding.h"
#include "versions/InlinedVersions.h"
#include "versions/SwitchTable.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace lstrace {

static cl::opt<bool> SelectAll(
    "lstrace-all",
    cl::desc("Trace every function outside the system's include folders"));
static cl::list<std::string>
    Lists("lstrace-list", cl::value_desc("file"),
          cl::desc("Trace the functions that this list selects"));
static cl::list<std::string>
    SystemFolders("lstrace-system-include", cl::value_desc("folder"),
                  cl::desc("One of the system's include folders"));
static cl::opt<bool> ReportUnusedRules(
    "lstrace-report-unused-rules",
    cl::desc("Warn of each rule that matches nothing in this file"));
static cl::opt<bool>
    Prune("lstrace-prune", cl::init(Config().Prune),
          cl::desc("Check only the variables that a call or store may change"));
static cl::opt<bool> Dormant(
    "lstrace-dormant",
    cl::desc("Run the selected functions untraced until they are switched on"));

cl::opt<bool> RecordFlow("lstrace-flow",
                         cl::desc("Also record where each value came from"));

static InstrumentPass instrumentPass() {
  return InstrumentPass({SelectAll, Lists, SystemFolders, ReportUnusedRules,
                         Prune, Dormant, RecordFlow});
}

static bool addNamedPass(StringRef Name, ModulePassManager &Passes,
                         ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "lstrace-instrument")
    Passes.addPass(instrumentPass());
  else if (Name == "lstrace-fold-references")
    Passes.addPass(createModuleToFunctionPassAdaptor(ReferenceFoldingPass()));
  else if (Name == "lstrace-merge-inlined-versions")
    Passes.addPass(
        createModuleToFunctionPassAdaptor(MergeInlinedVersionsPass()));
  else if (Name == "lstrace-finish-versions")
    Passes.addPass(FinishVersionsPass());
  else if (Name == "lstrace-lower")
    Passes.addPass(MarkerLoweringPass());
  else if (Name == "print<lstrace-write-effects>")
    Passes.addPass(WriteEffectsPrinter());
  else
    return false;
  return true;
}

void registerTracingPasses(PassBuilder &Builder) {
  // Markers go in before anything is optimized, so every level has the same
  // events; they are lowered after, so that they hinder the optimizer little.
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(instrumentPass());
      });
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(ReferenceFoldingPass());
      });
  Builder.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &Passes, OptimizationLevel) {
        if (Dormant)
          Passes.addPass(
              createCGSCCToFunctionPassAdaptor(MergeInlinedVersionsPass()));
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto...) {
        Passes.addPass(FinishVersionsPass());
        Passes.addPass(MarkerLoweringPass());
      });
  Builder.registerPipelineParsingCallback(addNamedPass);
}

} // namespace lstrace

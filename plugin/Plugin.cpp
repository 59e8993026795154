// The plugin's entry point: which pass runs where in clang's pipeline.
#include "ExceptionPasses.h"
#include "LLVMCompat.h"
#include "TracingPasses.h"

#include "llvm/Passes/PassBuilder.h"
#include LSTRACE_PASS_PLUGIN_HEADER

using namespace llvm;

static void registerPasses(PassBuilder &Builder) {
  // First, so that the other passes find the markers in place.
  lstrace::registerTracingPasses(Builder);
  lstrace::registerExceptionPasses(Builder);
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lstrace", LLVM_VERSION_STRING,
          registerPasses};
}

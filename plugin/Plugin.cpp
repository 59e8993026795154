// The plugin's entry point: which pass runs where in clang's pipeline.
#include "ExceptionPasses.h"
#include "FlowPasses.h"
#include "LLVMCompat.h"
#include "TracingPasses.h"

#include "llvm-c/Core.h"
#include "llvm/Passes/PassBuilder.h"
#include LSTRACE_PASS_PLUGIN_HEADER

#include <dlfcn.h>

using namespace llvm;

static void registerPasses(PassBuilder &Builder) {
  // First, so that the other passes find the markers in place.
  lstrace::registerTracingPasses(Builder);
  lstrace::registerFlowPasses(Builder);
  lstrace::registerExceptionPasses(Builder);
}

/// Many releases share one plugin API version, and would crash in this plugin.
/// Another release's libLLVM comes before ours in the search for a symbol.
static bool isLoadedByOwnRelease() {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  return Major == LLVM_VERSION_MAJOR &&
         dlsym(RTLD_DEFAULT, "LLVMContextCreate") ==
             reinterpret_cast<void *>(&LLVMContextCreate);
}

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  if (!isLoadedByOwnRelease()) {
    errs() << "lstrace: this plugin needs clang " << LLVM_VERSION_MAJOR << '\n';
    return {};
  }
  return {LLVM_PLUGIN_API_VERSION, "lstrace", LLVM_VERSION_STRING,
          registerPasses};
}

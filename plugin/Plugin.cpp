// The plugin's entry point: which pass runs where in clang's pipeline.
#include "ExceptionPasses.h"
#include "FlowPasses.h"
#include "LLVMCompat.h"
#include "TracingPasses.h"

#include "llvm-c/Core.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Path.h"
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

/// The front end lies beside this library, and registers itself with clang as
/// it is loaded. In `opt` it fails to load, and is not needed.
[[gnu::constructor]] static void loadFrontEnd() {
  Dl_info Self;
  if (!isLoadedByOwnRelease() ||
      !dladdr(reinterpret_cast<void *>(registerPasses), &Self))
    return;
  SmallString<128> Path = sys::path::parent_path(Self.dli_fname);
  sys::path::append(Path,
                    "lstrace-frontend-" + Twine(LLVM_VERSION_MAJOR) + ".so");
  dlopen(Path.c_str(), RTLD_NOW);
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

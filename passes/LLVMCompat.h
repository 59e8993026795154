// Every difference between the supported LLVM versions.
#ifndef LSTRACE_PASSES_LLVMCOMPAT_H
#define LSTRACE_PASSES_LLVMCOMPAT_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#define LSTRACE_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define LSTRACE_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

#endif

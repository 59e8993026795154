// The tracing passes' options, and their places in the pipeline.
#ifndef LSTRACE_PLUGIN_TRACINGPASSES_H
#define LSTRACE_PLUGIN_TRACINGPASSES_H

#include "llvm/Support/CommandLine.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace lstrace {

extern llvm::cl::opt<bool> RecordFlow;

void registerTracingPasses(llvm::PassBuilder &Builder);

} // namespace lstrace

#endif

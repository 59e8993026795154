// The tracing passes' options, and their places in the pipeline.
#ifndef LSTRACE_PLUGIN_TRACINGPASSES_H
#define LSTRACE_PLUGIN_TRACINGPASSES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace lstrace {

void registerTracingPasses(llvm::PassBuilder &Builder);

} // namespace lstrace

#endif

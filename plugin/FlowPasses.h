// The flow pass's place in the pipeline.
#ifndef LSTRACE_PLUGIN_FLOWPASSES_H
#define LSTRACE_PLUGIN_FLOWPASSES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace lstrace {

void registerFlowPasses(llvm::PassBuilder &Builder);

} // namespace lstrace

#endif

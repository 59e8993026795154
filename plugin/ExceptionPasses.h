// The flags of exception-directed optimization, and its place in the pipeline.
#ifndef LSTRACE_PLUGIN_EXCEPTIONPASSES_H
#define LSTRACE_PLUGIN_EXCEPTIONPASSES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace lstrace {

/// Call it after registering the passes that insert markers: they must see
/// each function before it is inlined.
void registerExceptionPasses(llvm::PassBuilder &Builder);

} // namespace lstrace

#endif

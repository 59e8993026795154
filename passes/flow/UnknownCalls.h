// What a function without flow may have written. Its body cannot be seen, so
// this goes by the types of its parameters and of the arguments.
#ifndef LSTRACE_PASSES_FLOW_UNKNOWNCALLS_H
#define LSTRACE_PASSES_FLOW_UNKNOWNCALLS_H

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

/// The label that names the call's function as the origin of a value.
llvm::Instruction *emitOrigin(llvm::IRBuilderBase &Builder,
                              llvm::CallBase &Call, bool IsKnown);

/// The indices of the pointers through which the callee may write.
llvm::SmallVector<unsigned> writableArguments(const llvm::CallBase &Call);

/// Gives the object behind that argument the label `Origin`.
void voidArgument(llvm::IRBuilderBase &Builder, llvm::CallBase &Call,
                  unsigned Index, llvm::Value *Origin);

} // namespace lstrace

#endif

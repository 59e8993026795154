// What lstrace knows of GoogleTest, doctest and Catch2: which functions are
// tests, which calls take an assertion's operands, and which mean that it
// failed. All of these are in the frameworks' headers, so their libraries need
// not be built with lstrace.
#ifndef LSTRACE_PASSES_ANALYSIS_TESTFRAMEWORKS_H
#define LSTRACE_PASSES_ANALYSIS_TESTFRAMEWORKS_H

#include "analysis/ModuleIndex.h"

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

struct CheckedOperand {
  llvm::Value *Argument;
  /// Of the parameter, which may be a reference.
  const llvm::DIType *Type;
};

/// What the user's code hands to an assertion in this call, if anything.
llvm::SmallVector<CheckedOperand, 2> checkedOperandsOf(llvm::CallBase &Call,
                                                       ModuleIndex &Index);

/// Emits, before the call, whether it reports a failed assertion. Null if a
/// call of that function never does.
llvm::Value *emitReportsFailure(llvm::IRBuilderBase &Builder,
                                llvm::CallBase &Call, ModuleIndex &Index);

/// The bodies of the module's tests, with the names that their framework
/// prints.
llvm::DenseMap<const llvm::Function *, std::string>
findTests(const llvm::Module &M, ModuleIndex &Index);

} // namespace lstrace

#endif

// Passes labels into calls and out of them.
#ifndef LSTRACE_PASSES_FLOW_CALLS_H
#define LSTRACE_PASSES_FLOW_CALLS_H

#include "flow/Registers.h"

namespace lstrace {

class CallFlow {
public:
  /// Takes the labels of the function's arguments.
  CallFlow(llvm::Function &F, Registers &Values);

  /// For a call that may be to code which was compiled with the flag.
  void passThrough(llvm::CallBase &Call);
  void giveResult(llvm::ReturnInst &Return, llvm::Value *Label);

private:
  Registers &Values;
  /// What the caller named this function by, or 0 if it passed no labels.
  llvm::Value *Name = nullptr;
};

} // namespace lstrace

#endif

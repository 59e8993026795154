// Passes labels into calls and out of them.
#ifndef LSTRACE_PASSES_FLOW_CALLS_H
#define LSTRACE_PASSES_FLOW_CALLS_H

#include "Markers.h"
#include "flow/Registers.h"

namespace lstrace {

/// The source, in the role Context, of what unselected code writes now.
Source contextOf(llvm::IRBuilderBase &Builder);
/// Adds that source to memory that unselected code has just copied to.
void addContext(llvm::IRBuilderBase &Builder, llvm::Value *Address,
                llvm::Value *Size);

class CallFlow {
public:
  /// Takes the labels of the function's arguments.
  CallFlow(llvm::Function &F, Registers &Values);

  /// Makes the step of the Line event before a call. Its sources are the
  /// arguments that no step of the callee will have.
  void makeCallStep(const Marker &Line);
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

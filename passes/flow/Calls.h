// Passes labels into calls and out of them.
#ifndef LSTRACE_PASSES_FLOW_CALLS_H
#define LSTRACE_PASSES_FLOW_CALLS_H

#include "Markers.h"
#include "flow/Registers.h"

namespace lstrace {

/// The source, in the role Context, of what unselected code writes now.
Source contextOf(llvm::IRBuilderBase &Builder);
/// Gives a write that has no Line step a Context with no sources.
void startEmptyContext(llvm::IRBuilderBase &Builder);
/// Leaves the test that governs the builder's block for the step of a change.
void passCondition(llvm::IRBuilderBase &Builder, Registers &Values);

class CallFlow {
public:
  /// Takes the labels of the function's arguments.
  CallFlow(llvm::Function &F, Registers &Values);

  /// Makes the step of the Line event before a call. Its sources are the
  /// arguments that no step of the callee will have.
  void makeCallStep(const Marker &Line);
  /// For a call that may be to code which was compiled with the flag. If it
  /// turns out not to be, its result and what it was handed come from outside.
  void passThrough(llvm::CallBase &Call);
  /// `Label` is that of the result, or null if there is none.
  void leave(llvm::ReturnInst &Return, llvm::Value *Label);

  /// Lists the variable arguments of a call, as format::VariadicArguments.
  llvm::Value *listVariadics(llvm::IRBuilderBase &Builder,
                             llvm::CallBase &Call);
  /// Follows the function's own va_start.
  void labelVariadics(llvm::CallBase &Start);

  /// Adds the branches, once nothing more is asked of the function's values.
  void finish();

private:
  void takeResult(llvm::CallBase &Call, llvm::Value *Callee);

  llvm::Function &F;
  Registers &Values;
  /// What the caller named this function by, or 0 if it passed no labels.
  llvm::Value *Name = nullptr;
  /// The caller's list of this function's variable arguments.
  llvm::Value *Variadics = nullptr;
  /// Holds the list for each variadic call that this function makes.
  llvm::AllocaInst *VariadicsOfCall = nullptr;

  /// The code from `Origin` up to `Label` is only for a callee without flow.
  struct Fallback {
    llvm::Instruction *Origin;
    llvm::SelectInst *Label;
  };
  std::vector<Fallback> Fallbacks;
};

} // namespace lstrace

#endif

// The landmarks of a C++ coroutine, as clang emits it, before it is split.
#ifndef LSTRACE_PASSES_ANALYSIS_COROUTINESHAPE_H
#define LSTRACE_PASSES_ANALYSIS_COROUTINESHAPE_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace lstrace {

struct CoroutineShape {
  /// An await, other than the final one.
  struct Await {
    /// After this, another thread may own the frame, or have freed it.
    llvm::CallInst *Save = nullptr;
    /// The call of await_suspend. If it throws, the coroutine goes on.
    llvm::CallBase *Suspender = nullptr;
    /// If await_suspend returns bool: successor 1 is taken when it declines.
    llvm::BranchInst *Decision = nullptr;
    /// Case 0 resumes, and case 1 destroys.
    llvm::SwitchInst *Outcome = nullptr;
  };

  static std::optional<CoroutineShape>
  of(llvm::Function &F, const llvm::DominatorTree &Dominators);

  /// Whether an instruction is the body's, and may have markers after it.
  bool isInBody(const llvm::Instruction &I) const;

  llvm::Instruction *Begin = nullptr;
  /// The parameters have been copied into the frame just before this.
  llvm::Instruction *Entry = nullptr;
  llvm::SmallVector<Await> Awaits;
  /// Where the body has ended, before the final await. Null if it never does.
  llvm::Instruction *Final = nullptr;
  /// The __cxa_begin_catch calls that lead to unhandled_exception().
  llvm::SmallVector<llvm::CallBase *, 1> ImplicitHandlers;
  /// The calls of return_value() and return_void().
  llvm::SmallVector<llvm::CallBase *, 1> Returns;
  llvm::SmallVector<llvm::Instruction *, 2> Frees;

private:
  llvm::DenseSet<const llvm::BasicBlock *> AfterBody;
};

} // namespace lstrace

#endif

// Keeps events in the order that the program gives them across threads.
//
// A reader merges threads by time, and an event that did not read the clock has
// its thread's last reading. Threads are ordered only by synchronizing: by an
// atomic or volatile access, or in code that cannot be seen. So it is enough
// that the first record after each such point reads the clock. Whatever another
// thread did before that point then has an earlier time.
//
// Such a run has two cells, with ticks and without, and takes the first only in
// a process that has started a thread.
#ifndef LSTRACE_PASSES_LOWERING_THREADORDER_H
#define LSTRACE_PASSES_LOWERING_THREADORDER_H

#include "lowering/Runs.h"
#include "llvm/ADT/DenseSet.h"

namespace lstrace {

class ThreadOrder {
public:
  /// Before any function is lowered.
  explicit ThreadOrder(const llvm::Module &M);

  /// The markers that may make the first record after synchronizing, and have
  /// no time of their own. A run goes by its last marker.
  llvm::DenseSet<const llvm::Instruction *>
  findUnordered(const llvm::Function &F, llvm::ArrayRef<PlannedRun> Runs) const;

  static llvm::Value *emitHasThreads(llvm::IRBuilderBase &Builder);

private:
  bool maySynchronize(const llvm::Instruction &I) const;

  /// The module's untraced functions that may synchronize.
  llvm::DenseSet<const llvm::Function *> Synchronizing;
};

} // namespace lstrace

#endif

// Says which instructions might kill the process. A run does not span one, so
// that the trace of a crash has the values that led to it.
#ifndef LSTRACE_PASSES_LOWERING_FAULTS_H
#define LSTRACE_PASSES_LOWERING_FAULTS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Dominators.h"

namespace lstrace {

class Faults {
public:
  /// An instruction that is added later is taken to be safe.
  explicit Faults(const llvm::DominatorTree &Dominators);

  bool mayFault(const llvm::Instruction &I) const { return Risky.contains(&I); }

  /// Says that an access is next to one that has just been made.
  static void setFollowsOn(llvm::Instruction &Access, bool FollowsOn);

private:
  llvm::DenseSet<const llvm::Instruction *> Risky;
};

} // namespace lstrace

#endif

// All that will be recorded in one function, and where. Making it changes no
// IR.
#ifndef LSTRACE_PASSES_ANALYSIS_TRACEPLAN_H
#define LSTRACE_PASSES_ANALYSIS_TRACEPLAN_H

#include "analysis/CoroutineShape.h"
#include "analysis/Lifetimes.h"
#include "analysis/NamedWrites.h"
#include "analysis/ReturnStatement.h"
#include "analysis/WriteEffects.h"

namespace lstrace {

/// The variables to compare after a call or an indirect store.
struct Checks {
  struct Part {
    const WatchedVariable *Of;
    uint32_t Offset;
    uint32_t Size;
  };
  /// Either a few parts, in the order of their declarations,
  llvm::SmallVector<Part, 0> Parts;
  /// or a chain, without the ones whose bits are set.
  const WatchedVariable *Innermost = nullptr;
  uint64_t Skipped = 0;

  bool empty() const { return Parts.empty() && !Innermost; }
  /// How many variables that is.
  unsigned size() const {
    return Innermost ? Innermost->Depth - llvm::popcount(Skipped)
                     : Parts.size();
  }
};

/// What happens around one instruction, in the order of the fields.
struct Step {
  llvm::Instruction *At;
  /// These come into being before it.
  llvm::SmallVector<const Variable *, 0> Declared = {};
  /// It is a call, after which another call may be the thread's current one.
  bool MaySwitch = false;
  /// If it binds a reference: the variables that the target may be in.
  const WatchedVariable *AliasTargets = nullptr;
  llvm::SmallVector<NamedWrite, 0> Writes = {};
  /// It writes these directly, so their watches must be brought up to date.
  llvm::SmallVector<const WatchedVariable *, 0> Refreshed = {};
  Checks OnReturn = {};
  Checks OnThrow = {};
};

class TracePlan {
public:
  TracePlan(llvm::Function &F, CalleeSummaries &Callees, bool Prune);

  const WatchedVariable *watchOf(const Variable &Local) const {
    return Watches.lookup(&Local);
  }

  llvm::Function &F;
  llvm::DominatorTree Dominators;
  FunctionVariables Variables;
  std::optional<CoroutineShape> Coroutine;
  /// The parameters are in their places just before this.
  llvm::Instruction *Entry;
  /// If there is one, it gives the return event its line.
  const llvm::Instruction *ReturnStatement = soleReturnStatement(F, Variables);
  std::deque<WatchedVariable> Watched;
  /// Each block's are in order.
  std::vector<Step> Steps;
  /// What to compare when each of the coroutine's awaits resumes.
  std::vector<Checks> OnResume;

  /// Counts each variable that is compared at each place.
  unsigned ChecksKept = 0;

private:
  void chooseWatched(llvm::ArrayRef<llvm::Instruction *> Body,
                     const WriteEffects &Effects);
  Checks chooseChecks(const WatchedVariable *Alive,
                      const Regions &Written) const;

  bool Prune;
  llvm::DenseMap<const Variable *, const WatchedVariable *> Watches;
};

/// Whether anything but a load or a direct store is done with the address.
bool isAddressTaken(const Variable &Local);

} // namespace lstrace

#endif

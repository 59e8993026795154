// All that will be recorded in one function, and where. Making it changes no
// IR.
#ifndef LSTRACE_PASSES_ANALYSIS_TRACEPLAN_H
#define LSTRACE_PASSES_ANALYSIS_TRACEPLAN_H

#include "analysis/CallWrites.h"
#include "analysis/CoroutineShape.h"
#include "analysis/Lifetimes.h"
#include "analysis/ReturnStatement.h"
#include "analysis/TailCalls.h"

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
  bool includes(const WatchedVariable &Watch) const;
  /// How many variables that is.
  unsigned size() const {
    return Innermost ? Innermost->Depth - llvm::popcount(Skipped)
                     : Parts.size();
  }
};

/// What happens around one instruction, in the order of the fields.
struct PlannedStep {
  llvm::Instruction *At;
  /// These come into being before it.
  llvm::SmallVector<const Variable *, 0> Declared = {};
  /// It may change these, whose hashes must not be stale by then.
  llvm::SmallVector<const WatchedVariable *, 0> Settled = {};
  /// One of `Handed` is in this, and is compared in its stead.
  const WatchedVariable *Outdated = nullptr;
  /// It is a call whose line the trace must have.
  bool NeedsLine = false;
  /// These are compared with what they were just before it.
  llvm::SmallVector<HandedPlace, 0> Handed = {};
  /// It is a call, after which another call may be the thread's current one.
  bool MaySwitch = false;
  /// If it binds a reference: the variables that the target may be in.
  const WatchedVariable *AliasTargets = nullptr;
  llvm::SmallVector<NamedWrite, 0> Writes = {};
  /// It writes these directly, so their watches must be brought up to date.
  llvm::SmallVector<const WatchedVariable *, 0> Refreshed = {};
  /// Its one write is to a part or an element of this, by way of a call. That
  /// write's event stands for the change.
  const WatchedVariable *Holder = nullptr;
  Checks OnReturn = {};
  Checks OnThrow = {};
};

class TracePlan {
public:
  TracePlan(llvm::Function &F, CalleeSummaries &Callees, ModuleIndex &Index,
            bool Prune);

  const WatchedVariable *watchOf(const Variable &Local) const {
    return Watches.lookup(&Local);
  }

  /// Whether code that is not given its address may write it in that block.
  bool hasEscaped(const WatchedVariable &Watch,
                  const llvm::BasicBlock &Block) const {
    return Watch.Escapes && Ranks.lookup(&Block) >= Watch.FirstEscape;
  }

  llvm::Function &F;
  llvm::DominatorTree Dominators;
  FunctionVariables Variables;
  std::optional<CoroutineShape> Coroutine;
  /// The parameters are in their places just before this.
  llvm::Instruction *Entry;
  /// The one that ran gives the return event its line.
  llvm::SmallVector<llvm::Instruction *, 1> ReturnStatements =
      returnStatements(F, Variables);
  std::vector<SelfTailCall> TailCalls;
  /// The result is a variable of which some lone byte may never be written.
  bool ReturnsUnstoredByte = false;
  std::deque<WatchedVariable> Watched;
  /// Each block's are in order.
  std::vector<PlannedStep> Steps;
  /// What a loop has stored to a variable, for its watch to catch up with.
  struct LateRefresh {
    llvm::BasicBlock *Exit;
    const WatchedVariable *Of;
    /// From the start of the variable's storage.
    ByteRange Bytes;
  };
  std::vector<LateRefresh> AfterLoops;
  /// What to compare when each of the coroutine's awaits resumes.
  std::vector<Checks> OnResume;

  /// Counts each variable that is compared at each place.
  unsigned ChecksKept = 0;

private:
  void chooseWatched(llvm::ArrayRef<llvm::Instruction *> Body,
                     const WriteEffects &Effects);
  void rankEscapes(const PointerOrigins &Origins);
  Checks chooseChecks(const WatchedVariable *Alive, const Regions &Written,
                      const llvm::Instruction &At,
                      const WatchedVariable *Except = nullptr) const;
  void planChecks(PlannedStep &Each, const WriteEffects &Effects,
                  const Lifetimes &Alive);
  void handLargeParts(PlannedStep &Each, const WatchedVariable *Alive,
                      const Regions &Written) const;
  void planSettling();

  bool Prune;
  /// No block leads to one of a lower rank, so a loop's blocks share theirs.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Ranks;
  llvm::DenseMap<const Variable *, WatchedVariable *> Watches;
  /// The members of watched structs that their watches do not reach.
  std::vector<std::pair<const WatchedVariable *, llvm::SmallVector<Place, 0>>>
      LargeParts;
};

/// Whether anything but a load or a direct store is done with the address.
bool isAddressTaken(const Variable &Local);

} // namespace lstrace

#endif

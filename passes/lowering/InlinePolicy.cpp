#include "lowering/InlinePolicy.h"

#include "lowering/Machine.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {

static bool isTight(const Loop &Each) {
  return Each.isInnermost() &&
         none_of(Each.blocks(), [](const BasicBlock *Block) {
           return any_of(*Block, isRealCall);
         });
}

static bool mayAppendInline(const Function &F) {
  return !F.hasOptNone() && !F.hasMinSize() && canAppendInline(*F.getParent());
}

static DenseSet<const BasicBlock *> tightBlocksOf(const LoopInfo &Loops) {
  DenseSet<const BasicBlock *> Tight;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    if (isTight(*Each))
      Tight.insert(Each->block_begin(), Each->block_end());
  return Tight;
}

DenseSet<const BasicBlock *> chooseInlineNodeBlocks(Function &F) {
  if (!mayAppendInline(F))
    return {};
  return tightBlocksOf(LoopInfo(DominatorTree(F)));
}

DenseSet<const PlannedRun *>
chooseInlineRuns(Function &F, ArrayRef<PlannedRun> Runs,
                 const DenseSet<const Instruction *> &Unordered) {
  DenseSet<const PlannedRun *> Chosen;
  if (!mayAppendInline(F))
    return Chosen;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BranchProbabilityInfo Branches(F, Loops, nullptr, &Dominators);
  BlockFrequencyInfo Frequencies(F, Branches, Loops);
  bool IsRecursive = any_of(F.users(), [&](const User *U) {
    return isa<CallBase>(U) && cast<CallBase>(U)->getFunction() == &F;
  });

  DenseSet<const BasicBlock *> Tight = tightBlocksOf(Loops);
  auto FrequencyOf = [&](const PlannedRun *Run) {
    return Frequencies.getBlockFreq(Run->last()->getParent()).getFrequency();
  };
  uint64_t Usual = Frequencies.getEntryFreq().getFrequency() / 4;
  SmallVector<const PlannedRun *> Repeated;
  DenseMap<const BasicBlock *, unsigned> RunsInBlock;
  for (const PlannedRun &Run : Runs) {
    if (Run.Timed > Timing::WhenDue)
      continue;
    const BasicBlock *Block = Run.last()->getParent();
    const Loop *Around = Loops.getLoopFor(Block);
    bool IsWarm = !F.hasOptSize() && FrequencyOf(&Run) >= Usual;
    // The register allocator takes quadratic time over a block of many calls,
    // and a run in line ends its block.
    constexpr unsigned MostRunsInBlock = 32;
    bool EndsLongBlock = ++RunsInBlock[Block] % MostRunsInBlock == 0;
    if (Unordered.contains(Run.last()) && !EndsLongBlock)
      continue;
    if (Tight.contains(Block) || EndsLongBlock ||
        (IsWarm && Run.Events.back().isAnnotated()))
      Chosen.insert(&Run);
    else if (IsWarm && (Around || IsRecursive))
      Repeated.push_back(&Run);
  }

  // A large function, such as an interpreter, would outgrow the code cache.
  constexpr size_t MostRepeatedRuns = 100;
  sort(Repeated, [&](const PlannedRun *A, const PlannedRun *B) {
    return std::pair(FrequencyOf(A), B) > std::pair(FrequencyOf(B), A);
  });
  Repeated.truncate(std::min(Repeated.size(), MostRepeatedRuns));
  Chosen.insert(Repeated.begin(), Repeated.end());
  return Chosen;
}

} // namespace lstrace

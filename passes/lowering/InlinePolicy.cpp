#include "lowering/InlinePolicy.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace lstrace {

/// Across a real call, the offsets would be spilled and loaded again anyway.
static bool isTight(const Loop &Each) {
  return Each.isInnermost() &&
         none_of(Each.blocks(), [](const BasicBlock *Block) {
           return any_of(*Block, isRealCall);
         });
}

InlinePolicy::InlinePolicy(Function &F, ArrayRef<PlannedRun> Runs) {
  if (F.hasOptNone() || F.hasMinSize())
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BranchProbabilityInfo Branches(F, Loops, nullptr, &Dominators);
  BlockFrequencyInfo Frequencies(F, Branches, Loops);
  bool IsRecursive = any_of(F.users(), [&](const User *U) {
    return isa<CallBase>(U) && cast<CallBase>(U)->getFunction() == &F;
  });

  // A large function, such as an interpreter, would outgrow the code cache.
  constexpr size_t MostRunsIfSmall = 100;
  bool IsSmall = Runs.size() <= MostRunsIfSmall;
  bool IsAnnotated = F.hasFnAttribute(AnnotatedAttribute);

  DenseMap<const Loop *, ThreadOffsets> Hoisted;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    if (isTight(*Each)) {
      IRBuilder<> Builder(Dominators.getNode(Each->getHeader())
                              ->getIDom()
                              ->getBlock()
                              ->getTerminator());
      Hoisted[Each] = loadThreadOffsets(Builder);
    }
  DenseMap<const BasicBlock *, unsigned> RunsInBlock;
  for (const PlannedRun &Run : Runs) {
    const BasicBlock *Block = Run.Markers.back().Call->getParent();
    const Loop *Around = Loops.getLoopFor(Block);
    uint64_t Frequency = Frequencies.getBlockFreq(Block).getFrequency();
    uint64_t Entry = Frequencies.getEntryFreq().getFrequency();
    bool IsUsual = Frequency >= Entry / 4;
    bool IsHot = Hoisted.contains(Around) ||
                 (!F.hasOptSize() && IsUsual &&
                  (IsAnnotated || (IsSmall && (Around || IsRecursive))));
    // The register allocator takes quadratic time over a block of many calls,
    // and a run in line ends its block.
    constexpr unsigned MostRunsInBlock = 32;
    bool EndsLongBlock = ++RunsInBlock[Block] % MostRunsInBlock == 0;
    if ((IsHot || EndsLongBlock) && Run.Timed != Timing::Always)
      Chosen[&Run] = Hoisted.lookup(Around);
  }
}

std::optional<ThreadOffsets>
InlinePolicy::offsetsIfInline(const PlannedRun &Run,
                              IRBuilderBase &Builder) const {
  auto Found = Chosen.find(&Run);
  if (Found == Chosen.end())
    return std::nullopt;
  return Found->second.Rseq ? Found->second : loadThreadOffsets(Builder);
}

} // namespace lstrace

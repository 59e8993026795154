#include "lowering/RunSinking.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace lstrace {
namespace {

using Outcome = RunPlanner::Outcome;

// These bound the code that is added, and the time taken to look ahead.
constexpr size_t MostEvents = 32;
constexpr unsigned MostSuccessors = 3;
constexpr unsigned MostBlocksAhead = 3;
constexpr unsigned MostCopiedInstructions = 12;

bool canBeCopied(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return !isa<AllocaInst>(I) && !I.getType()->isTokenTy() &&
         !(Call && (Call->cannotDuplicate() || Call->isConvergent()));
}

/// Moves what follows `Last` to a new block. Values get there by phis, so that
/// copies of `Head` can lead there too.
BasicBlock *splitAfter(BasicBlock &Head, Instruction &Last) {
  BasicBlock *Rest = Head.splitBasicBlock(Last.getNextNode());
  for (Instruction &I : Head) {
    if (I.getType()->isVoidTy())
      continue;
    PHINode *Merged = PHINode::Create(I.getType(), 2, "", Rest->begin());
    I.replaceUsesOutsideBlock(Merged, &Head);
    if (Merged->use_empty())
      Merged->eraseFromParent();
    else
      Merged->addIncoming(&I, &Head);
  }
  return Rest;
}

/// Ends `Before` with a copy of `Head`, which was its one successor.
void appendCopy(BasicBlock &Before, BasicBlock &Head) {
  BasicBlock *Rest = Head.getSingleSuccessor();
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(&Head, Copies, "", Head.getParent());
  for (PHINode &Phi : Head.phis()) {
    auto *Unwanted = cast<Instruction>(Copies[&Phi]);
    Copies[&Phi] = Phi.getIncomingValueForBlock(&Before);
    Unwanted->eraseFromParent();
  }
  remapInstructionsInBlocks({Copy}, Copies);
  for (PHINode &Phi : Rest->phis())
    Phi.addIncoming(Copies[Phi.getIncomingValueForBlock(&Head)], Copy);
  Head.removePredecessor(&Before, /*KeepOneInputPHIs=*/true);
  Before.getTerminator()->setSuccessor(0, Copy);
  MergeBlockIntoPredecessor(Copy);
}

class Sinker {
public:
  Sinker(Function &F, CallLinking &Links, const RunPlanner &Planner)
      : Links(Links), Planner(Planner) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(F, BackEdges);
    for (auto [Latch, Header] : BackEdges)
      LoopHeaders.insert(Header);
  }

  /// For a block whose predecessors have been visited.
  void visit(BasicBlock *Block) {
    if (!Block->getSinglePredecessor())
      Block = hoistIntoPredecessors(*Block);
    // A join comes to the runs that jump straight to it.
    if (BasicBlock *Next = Block->getSingleSuccessor();
        Next && !Next->getSinglePredecessor())
      return;
    if (std::optional<PlannedRun> Run = openRunOf(*Block);
        Run && gainsBeyond(*Run, *Block, MostBlocksAhead))
      sink(*Run, *Block);
  }

private:
  /// A capture is made where its marker is, and a coroutine uses its tracker.
  bool mayMove(const Marker &M) const {
    return !M.isCaptured() && Links.isPlain(M.tracker());
  }

  /// The block's last run, if it may move past the block's end.
  std::optional<PlannedRun> openRunOf(BasicBlock &Block) const {
    std::vector<PlannedRun> Runs;
    if (!Planner.plan(Block, Runs) || Runs.back().Events.size() > MostEvents ||
        !all_of(Runs.back().Events,
                [this](const Marker &Each) { return mayMove(Each); }))
      return std::nullopt;
    return Runs.back();
  }

  /// The last marker of the block's first run, if `Run` can take in all of it.
  /// Where paths join, each needs a copy of the code up to there.
  Instruction *joinsFirstRun(PlannedRun Run, BasicBlock &Block) const {
    if (LoopHeaders.contains(&Block) || Block.hasAddressTaken())
      return nullptr;
    bool IsCopied = !Block.getSinglePredecessor();
    unsigned Cost = 0;
    Instruction *Last = nullptr;
    for (Instruction &I : Block) {
      Outcome Result = Planner.extend(Run, I);
      if (Result == Outcome::Ended)
        break;
      if (Result == Outcome::Full || (IsCopied && !canBeCopied(I)))
        return nullptr;
      if (Result == Outcome::Passed)
        Cost += !isa<PHINode>(I) && !I.isLifetimeStartOrEnd() && !I.isCast();
      else if (IsCopied && (Cost > MostCopiedInstructions ||
                            !Links.isPlain(Run.Events.back().tracker())))
        return nullptr;
      else
        Last = &I;
    }
    return Last;
  }

  /// Whether a path from the end of `Block` would append one record less.
  bool gainsBeyond(const PlannedRun &Run, BasicBlock &Block,
                   unsigned BlocksAhead) const {
    const Instruction *End = Block.getTerminator();
    if (!BlocksAhead || !isa<BranchInst, SwitchInst>(End) ||
        End->getNumSuccessors() > MostSuccessors)
      return false;
    return any_of(successors(&Block), [&](BasicBlock *Next) {
      if (isa<UnreachableInst>(Next->getTerminator()))
        return false;
      if (joinsFirstRun(Run, *Next))
        return true;
      PlannedRun Carried = Run;
      return Next->getSinglePredecessor() &&
             all_of(*Next,
                    [&](Instruction &I) {
                      return Planner.extend(Carried, I) == Outcome::Passed;
                    }) &&
             gainsBeyond(Carried, *Next, BlocksAhead - 1);
    });
  }

  void sink(const PlannedRun &Run, BasicBlock &Block) {
    SmallVector<Instruction *> Moved;
    for (const Marker &Each : Run.Events)
      Moved.push_back(Each.Call);
    append_range(Moved, Run.TrackerEnds);
    Instruction *End = Block.getTerminator();
    for (unsigned Index = 0; Index < End->getNumSuccessors(); ++Index) {
      BasicBlock *Next = End->getSuccessor(Index);
      if (!Next->getSinglePredecessor())
        Next = SplitKnownCriticalEdge(End, Index);
      FoldSingleEntryPHINodes(Next);
      for (Instruction *Each : reverse(Moved))
        Each->clone()->insertInto(Next, Next->begin());
    }
    for (Instruction *Each : Moved)
      Each->eraseFromParent();
  }

  /// Gives a join's first run to each predecessor that has a run to put it in.
  /// Returns the block that has the rest of the join's code.
  BasicBlock *hoistIntoPredecessors(BasicBlock &Join) {
    SmallVector<BasicBlock *> Takers;
    Instruction *Last = nullptr;
    for (BasicBlock *Before : predecessors(&Join))
      if (isa<BranchInst>(Before->getTerminator()) &&
          Before->getSingleSuccessor())
        if (std::optional<PlannedRun> Run = openRunOf(*Before))
          if (Instruction *End = joinsFirstRun(*Run, Join);
              End && (!Last || End == Last)) {
            Takers.push_back(Before);
            Last = End;
          }
    if (!Last)
      return &Join;
    BasicBlock *Rest = splitAfter(Join, *Last);
    for (BasicBlock *Before : Takers)
      appendCopy(*Before, Join);
    if (pred_empty(&Join))
      DeleteDeadBlock(&Join, nullptr, /*KeepOneInputPHIs=*/true);
    return Rest;
  }

  CallLinking &Links;
  const RunPlanner &Planner;
  SmallPtrSet<const BasicBlock *, 8> LoopHeaders;
};

} // namespace

void sinkRuns(Function &F, CallLinking &Links, const RunPlanner &Planner) {
  Sinker Visitor(F, Links, Planner);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    Visitor.visit(Block);
}

} // namespace lstrace

#include "lowering/NodeGrouping.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace lstrace {

std::optional<unsigned> NodeRun::find(const Value *Label) const {
  for (auto [Index, Each] : enumerate(Nodes))
    if (Each.Call == Label)
      return Index;
  return std::nullopt;
}

bool NodeRun::tryAdd(NodeMarker Node) {
  auto All = Inputs;
  for (const Source &Each : Node.sources())
    if (!isa<ConstantData>(Each.Label) && !find(Each.Label) &&
        !is_contained(All, Each.Label))
      All.push_back(Each.Label);
  if (All.size() > NodeMarker::MaxSources ||
      Nodes.size() == format::MaxRunNodes)
    return false;
  Nodes.push_back(Node);
  Inputs = All;
  return true;
}

namespace {

/// Bounds the code that is added, and the time taken to look ahead.
constexpr unsigned MostBlocksAhead = 3;

class Grouper {
public:
  explicit Grouper(ArrayRef<PlannedRun> Events) {
    for (const PlannedRun &Run : Events)
      Appends.insert(Run.last());
  }

  /// Adds the block's runs. Returns whether the last could go on past its end.
  bool plan(BasicBlock &Block, std::vector<NodeRun> &Runs) const {
    bool IsOpen = false;
    for (Instruction &I : Block) {
      std::optional<NodeMarker> Node = NodeMarker::of(I);
      if (Node && (!IsOpen || !Runs.back().tryAdd(*Node)))
        Runs.emplace_back().tryAdd(*Node);
      IsOpen = Node || (IsOpen && mayPass(Runs.back(), I));
    }
    return IsOpen;
  }

  /// Whether a path from the end of `Block` would append one record less.
  bool gainsBeyond(const NodeRun &Run, BasicBlock &Block,
                   unsigned BlocksAhead = MostBlocksAhead) const {
    if (!BlocksAhead || !isa<BranchInst>(Block.getTerminator()))
      return false;
    return any_of(successors(&Block), [&](BasicBlock *Next) {
      if (!Next->getSinglePredecessor())
        return false;
      for (Instruction &I : *Next) {
        if (std::optional<NodeMarker> Node = NodeMarker::of(I))
          return NodeRun(Run).tryAdd(*Node);
        if (!mayPass(Run, I))
          return false;
      }
      return gainsBeyond(Run, *Next, BlocksAhead - 1);
    });
  }

private:
  bool mayPass(const NodeRun &Run, Instruction &I) const {
    if (isRealCall(I) || any_of(I.operand_values(), [&](Value *Operand) {
          return isa<CallInst>(Operand) && Run.find(Operand);
        }))
      return false;
    // The nodes of steps keep their order, and precede the steps' records.
    std::optional<Marker> Event = Marker::of(I);
    bool MayAppendStep = Event ? Event->has(HasOwnHook) || Appends.contains(&I)
                               : isHook(I) && I.mayWriteToMemory();
    return !MayAppendStep ||
           none_of(Run.Nodes, [](NodeMarker Each) { return Each.isStep(); });
  }

  DenseSet<const Instruction *> Appends;
};

/// Gives each successor a copy of the run, less the nodes that it can spare.
void sink(const NodeRun &Run, BasicBlock &Block) {
  SmallVector<BasicBlock *> Takers;
  Instruction *End = Block.getTerminator();
  for (unsigned Index = 0; Index < End->getNumSuccessors(); ++Index) {
    BasicBlock *Next = End->getSuccessor(Index);
    if (!Next->getSinglePredecessor())
      Next = SplitKnownCriticalEdge(End, Index);
    // The other runs have been planned, and may hold its other phis.
    for (PHINode &Phi : make_early_inc_range(Next->phis()))
      if (Value *Only = Phi.getIncomingValue(0); Run.find(Only)) {
        Phi.replaceAllUsesWith(Only);
        Phi.eraseFromParent();
      }
    Takers.push_back(Next);
  }
  for (NodeMarker Each : reverse(Run.Nodes)) {
    SSAUpdater Labels;
    Labels.Initialize(Each.Call->getType(), "");
    SmallVector<Instruction *> Copies;
    for (BasicBlock *Taker : Takers) {
      Copies.push_back(Each.Call->clone());
      Copies.back()->insertInto(Taker, Taker->getFirstInsertionPt());
      Labels.AddAvailableValue(Taker, Copies.back());
    }
    for (Use &Read : make_early_inc_range(Each.Call->uses()))
      Labels.RewriteUseAfterInsertions(Read);
    Each.Call->eraseFromParent();
    for (Instruction *Copy : Copies)
      if (isInstructionTriviallyDead(Copy))
        Copy->eraseFromParent();
  }
}

} // namespace

std::vector<NodeRun> groupNodes(Function &F, ArrayRef<PlannedRun> Events,
                                bool MayGrow) {
  Grouper Planner(Events);
  std::vector<NodeRun> Runs;
  if (MayGrow)
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
      if (Planner.plan(*Block, Runs) &&
          Planner.gainsBeyond(Runs.back(), *Block))
        sink(Runs.back(), *Block);
      Runs.clear();
    }
  for (BasicBlock &Block : F)
    Planner.plan(Block, Runs);
  return Runs;
}

} // namespace lstrace

#include "analysis/ControlDependence.h"

#include "CalleeName.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"

#include <deque>

using namespace llvm;

namespace lstrace {
namespace {

/// The copy of a function's flow graph.
class Skeleton {
public:
  struct Node {
    const BasicBlock *Original;
    /// Where the cleanups that are running will go on to, or null.
    const ConstantInt *Destination;
    BasicBlock *Copy;
  };

  explicit Skeleton(const Function &F)
      : Builder(F.getContext()),
        Graph(Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                               GlobalValue::PrivateLinkage)) {
    findCleanups(F);
    // A function may be called or not, which makes its entry a test too.
    BasicBlock *Start = addBlock(), *NotCalled = addBlock();
    endWith(*NotCalled, {});
    endWith(*Start, {copyOf(F.getEntryBlock(), nullptr), NotCalled});
    for (const BasicBlock &Block : F)
      if (stemOf(Block) == "catch")
        copyOf(Block, nullptr);
    // Linking a node adds those that follow it.
    for (size_t Linked = 0; Linked != Nodes.size();)
      link(Nodes[Linked++]);
  }

  Function &graph() const { return *Graph; }
  const std::deque<Node> &nodes() const { return Nodes; }

private:
  static bool isDestinationSlot(const Value *Pointer) {
    return Pointer && Pointer->getName() == "cleanup.dest.slot";
  }

  static const ConstantInt *destinationSetBy(const BasicBlock &Block) {
    for (const Instruction &I : reverse(Block))
      if (isa<StoreInst>(I) && isDestinationSlot(I.getOperand(1)))
        return dyn_cast<ConstantInt>(I.getOperand(0));
    return nullptr;
  }

  static bool switchesOnDestination(const BasicBlock &Block) {
    const auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
    return Switch && isDestinationSlot(
                         getLoadStorePointerOperand(Switch->getCondition()));
  }

  void findCleanups(const Function &F) {
    SmallVector<const BasicBlock *> Work;
    for (const BasicBlock &Block : F)
      if (switchesOnDestination(Block))
        Work.push_back(&Block);
    while (!Work.empty())
      if (const BasicBlock *Block = Work.pop_back_val();
          !destinationSetBy(*Block) && Cleanups.insert(Block).second)
        append_range(Work, predecessors(Block));
  }

  BasicBlock *addBlock() {
    return BasicBlock::Create(Builder.getContext(), "", Graph.get());
  }

  BasicBlock *copyOf(const BasicBlock &Block, const ConstantInt *Destination) {
    if (!Cleanups.contains(&Block))
      Destination = nullptr;
    BasicBlock *&Copy = Copies[{&Block, Destination}];
    if (!Copy)
      Nodes.push_back({&Block, Destination, Copy = addBlock()});
    return Copy;
  }

  /// The copy's successors have the same numbers as `Targets`.
  void endWith(BasicBlock &Copy, ArrayRef<BasicBlock *> Targets) {
    Builder.SetInsertPoint(&Copy);
    if (Targets.empty()) {
      Builder.CreateUnreachable();
      return;
    }
    SwitchInst *Ways = Builder.CreateSwitch(Builder.getInt32(0), Targets[0]);
    for (auto [Index, Target] : enumerate(Targets.drop_front()))
      Ways->addCase(Builder.getInt32(Index), Target);
  }

  void link(Node From) {
    const ConstantInt *Destination = destinationSetBy(*From.Original);
    if (!Destination)
      Destination = From.Destination;
    const Instruction *End = From.Original->getTerminator();
    const auto *Switch = dyn_cast<SwitchInst>(End);
    SmallVector<const BasicBlock *> Next(successors(End));
    if (const auto *Invoke = dyn_cast<InvokeInst>(End))
      Next = {Invoke->getNormalDest()};
    else if (Destination && switchesOnDestination(*From.Original))
      Next = {Switch->findCaseValue(Destination)->getCaseSuccessor()};
    else if (Switch &&
             calleeName(*Switch->getCondition()) == "llvm.coro.suspend")
      Next = {Switch->findCaseValue(Builder.getInt8(0))->getCaseSuccessor()};
    SmallVector<BasicBlock *> Targets;
    for (const BasicBlock *Each : Next)
      Targets.push_back(copyOf(*Each, Destination));
    endWith(*From.Copy, Targets);
  }

  IRBuilder<> Builder;
  std::unique_ptr<Function> Graph;
  /// The blocks whose way onwards depends on a destination set before them.
  DenseSet<const BasicBlock *> Cleanups;
  DenseMap<std::pair<const BasicBlock *, const ConstantInt *>, BasicBlock *>
      Copies;
  std::deque<Node> Nodes;
};

/// A block and the number of one of its successors.
using Edge = std::pair<const BasicBlock *, unsigned>;
using EdgesByBlock = DenseMap<const BasicBlock *, SmallVector<Edge, 1>>;

EdgesByBlock findDecidingEdges(Function &Graph) {
  PostDominatorTree Tree(Graph);
  EdgesByBlock Deciding;
  for (const BasicBlock &From : Graph) {
    const DomTreeNode *Join = Tree.getNode(&From)->getIDom();
    for (auto [Number, To] : enumerate(successors(&From)))
      for (const DomTreeNode *Each = Tree.getNode(To); Each && Each != Join;
           Each = Each->getIDom())
        Deciding[Each->getBlock()].emplace_back(&From, Number);
  }
  return Deciding;
}

} // namespace

DenseMap<const BasicBlock *, std::set<Decision>>
findControlDependences(const Function &F, ArrayRef<UserTest> Tests) {
  Skeleton Copy(F);
  EdgesByBlock Deciding = findDecidingEdges(Copy.graph());
  DenseMap<const Instruction *, unsigned> Numbers;
  for (auto [Number, Test] : enumerate(Tests))
    Numbers[Test.At] = Number;
  DenseMap<const BasicBlock *, unsigned> TestEnding = {
      {&Copy.graph().getEntryBlock(), Decision::Entry}};
  for (const Skeleton::Node &Each : Copy.nodes())
    if (auto Found = Numbers.find(Each.Original->getTerminator());
        Found != Numbers.end())
      TestEnding[Each.Copy] = Found->second;

  DenseMap<const BasicBlock *, std::set<Decision>> Decisions;
  for (const Skeleton::Node &Each : Copy.nodes()) {
    std::set<Decision> &Own = Decisions[Each.Original];
    // A branch of the compiler's stands for the tests that lead to it.
    SmallPtrSet<const BasicBlock *, 4> Seen = {Each.Copy};
    for (SmallVector<const BasicBlock *> Work = {Each.Copy}; !Work.empty();)
      for (auto [From, Successor] : Deciding[Work.pop_back_val()]) {
        if (auto Test = TestEnding.find(From); Test != TestEnding.end())
          Own.insert({Test->second, Successor});
        else if (Seen.insert(From).second)
          Work.push_back(From);
      }
  }
  return Decisions;
}

} // namespace lstrace

#include "lowering/Faults.h"

#include "lowering/CallLinking.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral FollowsOnMetadata = "lstrace.follows";

/// Takes a function's instructions in the order of its dominator tree.
class FaultFinder {
public:
  explicit FaultFinder(const DominatorTree &Dominators)
      : Dominators(Dominators) {}

  bool mayFault(const Instruction &I) {
    // The tracer's own volatile accesses are to the frame.
    if (isRealCall(I) || I.isAtomic() ||
        (I.isVolatile() && !I.hasMetadata(LLVMContext::MD_nosanitize)))
      return true;
    if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      const auto *Copy = dyn_cast<MemTransferInst>(Bulk);
      return !isa<Constant>(Bulk->getLength()) || isNew(Bulk->getDest(), I) ||
             (Copy && isNew(Copy->getSource(), I));
    }
    if (const Value *Pointer = getLoadStorePointerOperand(&I))
      return isNew(Pointer, I) && !I.hasMetadata(FollowsOnMetadata);
    if (I.isIntDivRem())
      return !isSafeToSpeculativelyExecute(&I);
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
    return Intrinsic && Intrinsic->mayReadOrWriteMemory() &&
           !Intrinsic->isAssumeLikeIntrinsic();
  }

private:
  /// An object that has been used on every path here is taken to be there, all
  /// of it.
  bool isNew(const Value *Pointer, const Instruction &Access) {
    const Value *Object = Pointer->stripInBoundsConstantOffsets();
    const auto *Call = dyn_cast<CallBase>(Object);
    if (isa<AllocaInst, GlobalVariable>(Object) ||
        (Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address))
      return false;
    const BasicBlock *&First = FirstUses[Object];
    if (First && Dominators.dominates(First, Access.getParent()))
      return false;
    First = Access.getParent();
    return true;
  }

  const DominatorTree &Dominators;
  DenseMap<const Value *, const BasicBlock *> FirstUses;
};

} // namespace

Faults::Faults(const DominatorTree &Dominators) {
  FaultFinder Finder(Dominators);
  for (const DomTreeNode *Node : depth_first(Dominators.getRootNode()))
    for (const Instruction &I : *Node->getBlock())
      if (Finder.mayFault(I))
        Risky.insert(&I);
}

void Faults::setFollowsOn(Instruction &Access, bool FollowsOn) {
  Access.setMetadata(FollowsOnMetadata,
                     FollowsOn ? MDNode::get(Access.getContext(), {})
                               : nullptr);
}

} // namespace lstrace

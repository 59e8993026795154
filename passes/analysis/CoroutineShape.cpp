#include "analysis/CoroutineShape.h"

#include "CalleeName.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

static CallBase *nextCall(Instruction &After) {
  for (Instruction *I = After.getNextNode(); I; I = I->getNextNode())
    if (isa<CallBase>(I) && (!isa<IntrinsicInst>(I) ||
                             calleeName(*I).starts_with("llvm.coro.await")))
      return cast<CallBase>(I);
  return nullptr;
}

static CoroutineShape::Await describeAwait(CallInst &Suspend) {
  CoroutineShape::Await Await;
  Await.Save = cast<CallInst>(Suspend.getArgOperand(0));
  Await.Suspender = nextCall(*Await.Save);
  Await.Outcome = cast<SwitchInst>(Suspend.user_back());
  if (Await.Suspender && Await.Suspender->getType()->isIntegerTy(1))
    Await.Decision = dyn_cast<BranchInst>(Await.Suspender->user_back());
  return Await;
}

/// The promise is made right after the parameters are copied.
static Instruction *firstUseOfPromise(CallBase &Id,
                                      const DominatorTree &Dominators) {
  Instruction *First = nullptr;
  for (User *U : Id.getArgOperand(1)->stripPointerCasts()->users())
    if (auto *I = cast<Instruction>(U);
        I != &Id && I != Id.getArgOperand(1) &&
        Dominators.isReachableFromEntry(I->getParent()))
      First = First ? Dominators.findNearestCommonDominator(First, I) : I;
  return First;
}

/// Every way out of the body leads to one block, which calls final_suspend. A
/// sanitizer's checks may put other blocks between that and the await.
static BasicBlock *startOfFinalAwait(CallInst &Save,
                                     const DominatorTree &Dominators) {
  for (const DomTreeNode *Node = Dominators.getNode(Save.getParent()); Node;
       Node = Node->getIDom())
    if (any_of(*Node->getBlock(), [](const Instruction &I) {
          return calleeName(I).contains("13final_suspend");
        }))
      return Node->getBlock();
  return Save.getParent()->getSinglePredecessor();
}

std::optional<CoroutineShape>
CoroutineShape::of(Function &F, const DominatorTree &Dominators) {
  if (!F.isPresplitCoroutine())
    return std::nullopt;
  CoroutineShape Shape;
  SmallVector<BasicBlock *> Ends;
  for (Instruction &I : instructions(F)) {
    StringRef Callee = calleeName(I);
    if (Callee == "llvm.coro.begin") {
      Shape.Begin = &I;
      Shape.Entry =
          firstUseOfPromise(*cast<CallBase>(I.getOperand(0)), Dominators);
    } else if (Callee == "llvm.coro.suspend") {
      Await Found = describeAwait(cast<CallInst>(I));
      if (cast<Constant>(I.getOperand(1))->isNullValue()) {
        Shape.Awaits.push_back(Found);
      } else {
        Ends.push_back(startOfFinalAwait(*Found.Save, Dominators));
        Shape.Final = &*Ends.back()->getFirstInsertionPt();
      }
    } else if (Callee == "llvm.coro.free") {
      Shape.Frees.push_back(&I);
      Ends.push_back(I.getParent());
    } else if (Callee == "llvm.coro.end") {
      Ends.push_back(I.getParent());
    } else if (Callee == "__cxa_begin_catch") {
      if (CallBase *Next = nextCall(I);
          Next && calleeName(*Next).contains("19unhandled_exception"))
        Shape.ImplicitHandlers.push_back(cast<CallBase>(&I));
    } else if (Callee.contains("12return_value") ||
               Callee.contains("11return_void")) {
      Shape.Returns.push_back(cast<CallBase>(&I));
    }
  }
  // A suspension leaves by the switch's default, with the frame given up.
  for (const Await &Each : Shape.Awaits)
    Ends.push_back(Each.Outcome->getDefaultDest());
  df_iterator_default_set<BasicBlock *> Seen;
  for (BasicBlock *End : Ends)
    for (BasicBlock *Block : depth_first_ext(End, Seen))
      Shape.AfterBody.insert(Block);
  return Shape;
}

bool CoroutineShape::isInBody(const Instruction &I) const {
  return !AfterBody.contains(I.getParent()) &&
         !calleeName(I).starts_with("llvm.coro.");
}

} // namespace lstrace

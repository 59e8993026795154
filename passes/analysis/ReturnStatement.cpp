#include "analysis/ReturnStatement.h"

#include "types/DebugTypes.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

Value *resultSlot(Function &F) {
  for (Argument &Passed : F.args())
    if (Passed.hasStructRetAttr())
      return &Passed;
  // Any other is the first alloca, which clang may have removed for a scalar.
  Instruction &First = F.getEntryBlock().front();
  auto Signature = F.getSubprogram()->getType()->getTypeArray();
  bool IsReturned = any_of(First.users(), [](const User *U) {
    return isa<LoadInst>(U) && any_of(U->users(), IsaPred<ReturnInst>);
  });
  bool IsAggregate = !F.getReturnType()->isVoidTy() && Signature.size() &&
                     isAggregate(Signature[0]);
  return isa<AllocaInst>(First) && (IsReturned || IsAggregate) ? &First
                                                               : nullptr;
}

static void findWrites(Value &Pointer, SmallVectorImpl<Instruction *> &Writes) {
  for (Use &U : Pointer.uses()) {
    auto &Next = *cast<Instruction>(U.getUser());
    bool OnlyReads = isa<LoadInst>(Next) ||
                     (isa<StoreInst>(Next) && U.getOperandNo() == 0) ||
                     (isa<MemTransferInst>(Next) && U.getOperandNo() == 1);
    if (isa<GetElementPtrInst>(Next))
      findWrites(Next, Writes);
    else if (!OnlyReads)
      Writes.push_back(&Next);
  }
}

SmallVector<Instruction *, 1>
returnStatements(Function &F, const FunctionVariables &Variables) {
  SmallVector<Instruction *, 1> Writes;
  Value *Slot = F.isPresplitCoroutine() ? nullptr : resultSlot(F);
  // A named result is written by other statements too.
  if (!Slot || !Variables.everIn(Slot).empty())
    return Writes;
  findWrites(*Slot, Writes);
  auto LineOf = [](const Instruction *I) {
    return I->getDebugLoc() ? I->getDebugLoc().getLine() : 0;
  };
  erase_if(Writes,
           [&](const Instruction *I) { return !LineOf(I) || isa<PHINode>(I); });
  if (!Writes.empty() && all_equal(map_range(Writes, LineOf)))
    Writes.truncate(1);
  return Writes;
}

} // namespace lstrace

#include "analysis/ReturnStatement.h"

#include "types/DebugTypes.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

static const Value *resultSlot(const Function &F) {
  for (const Argument &Passed : F.args())
    if (Passed.hasStructRetAttr())
      return &Passed;
  // Any other is the first alloca, which clang may have removed for a scalar.
  const Instruction &First = F.getEntryBlock().front();
  auto Signature = F.getSubprogram()->getType()->getTypeArray();
  bool IsReturned = any_of(First.users(), [](const User *U) {
    return isa<LoadInst>(U) && any_of(U->users(), IsaPred<ReturnInst>);
  });
  bool IsAggregate = !F.getReturnType()->isVoidTy() && Signature.size() &&
                     isAggregate(Signature[0]);
  return isa<AllocaInst>(First) && (IsReturned || IsAggregate) ? &First
                                                               : nullptr;
}

static void findWrites(const Value &Pointer,
                       SmallVectorImpl<const Instruction *> &Writes) {
  for (const Use &U : Pointer.uses()) {
    const auto &Next = *cast<Instruction>(U.getUser());
    bool OnlyReads = isa<LoadInst>(Next) ||
                     (isa<StoreInst>(Next) && U.getOperandNo() == 0) ||
                     (isa<MemTransferInst>(Next) && U.getOperandNo() == 1);
    if (isa<GetElementPtrInst>(Next))
      findWrites(Next, Writes);
    else if (!OnlyReads)
      Writes.push_back(&Next);
  }
}

const Instruction *soleReturnStatement(const Function &F,
                                       const FunctionVariables &Variables) {
  const Value *Slot = resultSlot(F);
  // A named result is written by other statements too.
  if (!Slot || any_of(Variables.all(), [&](const Variable &Local) {
        return Local.Storage == Slot;
      }))
    return nullptr;
  SmallVector<const Instruction *> Writes;
  findWrites(*Slot, Writes);
  auto LineOf = [](const Instruction *I) {
    return I->getDebugLoc() ? I->getDebugLoc().getLine() : 0;
  };
  return !Writes.empty() && LineOf(Writes.front()) &&
                 all_equal(map_range(Writes, LineOf))
             ? Writes.front()
             : nullptr;
}

} // namespace lstrace

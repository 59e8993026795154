#include "analysis/ReturnStatement.h"

#include "selection/SourceFiles.h"
#include "types/DebugTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SourceMgr.h"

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

/// The source from that place on. Empty if its file cannot be read.
static StringRef sourceAt(const DILocation &At) {
  // A function's lines are in one file, and so are those of its neighbours.
  thread_local std::string Name;
  thread_local SourceMgr Text;
  if (std::exchange(Name, At.getFilename()) != At.getFilename()) {
    Text = SourceMgr();
    if (auto Read = MemoryBuffer::getFile(locateSource(*At.getFile())))
      Text.AddNewSourceBuffer(std::move(*Read), SMLoc());
  }
  SMLoc Found =
      Text.getNumBuffers() && At.getLine()
          ? Text.FindLocForLineAndColumn(1, At.getLine(), At.getColumn())
          : SMLoc();
  return Found.isValid() ? StringRef(Found.getPointer(),
                                     Text.getMemoryBuffer(1)->getBufferEnd() -
                                         Found.getPointer())
                         : "";
}

/// In the IR, `return;` is the same jump as the end of an `if` makes. Only the
/// source tells them apart.
static bool isAtReturnKeyword(const Instruction &I) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  bool NotesNamedResult =
      Store && Store->getValueOperand()->getType()->isIntegerTy(1);
  if (!I.getDebugLoc() ||
      !(NotesNamedResult || (isa<BranchInst>(I) && I.getNumSuccessors() == 1)))
    return false;
  return sourceAt(*I.getDebugLoc()).take_while([](char Letter) {
    return isAlnum(Letter) || Letter == '_';
  }) == "return";
}

SmallVector<Instruction *, 1>
returnStatements(Function &F, const FunctionVariables &Variables) {
  SmallVector<Instruction *, 1> Writes;
  if (F.isPresplitCoroutine())
    return Writes;
  // A named result is written by other statements too.
  if (Value *Slot = resultSlot(F); Slot && Variables.everIn(Slot).empty())
    findWrites(*Slot, Writes);
  else
    copy_if(make_pointer_range(instructions(F)), std::back_inserter(Writes),
            [](const Instruction *I) { return isAtReturnKeyword(*I); });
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

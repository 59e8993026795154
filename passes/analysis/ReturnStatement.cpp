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
static StringRef sourceAt(const DIFile &File, unsigned Line, unsigned Column) {
  // A function's lines are in one file, and so are those of its neighbours.
  thread_local std::string Name;
  thread_local SourceMgr Text;
  if (std::exchange(Name, File.getFilename()) != File.getFilename()) {
    Text = SourceMgr();
    if (auto Read = MemoryBuffer::getFile(locateSource(File)))
      Text.AddNewSourceBuffer(std::move(*Read), SMLoc());
  }
  SMLoc Found = Text.getNumBuffers() && Line
                    ? Text.FindLocForLineAndColumn(1, Line, Column)
                    : SMLoc();
  return Found.isValid() ? StringRef(Found.getPointer(),
                                     Text.getMemoryBuffer(1)->getBufferEnd() -
                                         Found.getPointer())
                         : "";
}

static bool startsWithReturn(StringRef Source) {
  return Source.take_while([](char Letter) {
    return isAlnum(Letter) || Letter == '_';
  }) == "return";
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
  return startsWithReturn(sourceAt(*I.getDebugLoc()->getFile(),
                                   I.getDebugLoc().getLine(),
                                   I.getDebugLoc().getCol()));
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

DebugLoc placeOfSoleReturn(const ReturnInst &Return) {
  const DebugLoc &End = Return.getDebugLoc();
  if (!End || !Return.getReturnValue() ||
      !sourceAt(*End->getFile(), End.getLine(), End.getCol()).starts_with("}"))
    return {};
  const auto *Result = dyn_cast<Instruction>(Return.getReturnValue());
  if (Result && Result->getDebugLoc() && Result->getDebugLoc().getLine())
    return Result->getDebugLoc();
  // `main` may run off its end.
  const Function &F = *Return.getFunction();
  for (unsigned Line = End.getLine();
       F.getName() != "main" && Line > F.getSubprogram()->getScopeLine();
       --Line)
    if (startsWithReturn(sourceAt(*End->getFile(), Line, 1).ltrim(" \t")))
      return DILocation::get(Return.getContext(), Line, 0, End->getScope());
  return {};
}

} // namespace lstrace

// In the IR that clang emits, a result travels from a call to the `ret` through
// unnamed slots, phis and the ends of scopes. This file runs that stretch of
// code symbolically. For each value and each slot it keeps which bytes of the
// call's result are there. The call is a tail call if the stretch does nothing
// else, and the `ret` gets the result whole.
#include "analysis/TailCalls.h"

#include "analysis/Addresses.h"
#include "types/DebugTypes.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {
namespace {

using Path = SmallVector<Instruction *, 16>;

class ResultFollower {
public:
  ResultFollower(CallInst &Call, const FunctionVariables &Variables)
      : Call(Call), Variables(Variables), Layout(Call.getDataLayout()) {
    auto Signature =
        Call.getFunction()->getSubprogram()->getType()->getTypeArray();
    ResultBits = Call.getType()->isIntegerTy(1) ? 1
                 : Signature.size()             ? 8 * sizeOf(Signature[0])
                                                : 0;
    Pieces[&Call] = 0;
  }

  /// The call and all that runs after it. Empty if it is no tail call.
  Path follow() {
    constexpr size_t LongestPath = 256;
    Path Taken = {&Call};
    const BasicBlock *Previous = nullptr;
    for (Instruction *I = Call.getNextNode(); Taken.size() < LongestPath;) {
      Taken.push_back(I);
      if (auto *Return = dyn_cast<ReturnInst>(I))
        return !Return->getReturnValue() ||
                       pieceIn(Return->getReturnValue()) == 0
                   ? Taken
                   : Path();
      if (auto *Join = dyn_cast<PHINode>(I)) {
        carry(*Join, pieceIn(Join->getIncomingValueForBlock(Previous)));
      } else if (I->isTerminator()) {
        BasicBlock *Next = successorOf(*I);
        if (!Next)
          break;
        Previous = I->getParent();
        I = &Next->front();
        continue;
      } else if (!run(*I)) {
        break;
      }
      I = I->getNextNode();
    }
    return {};
  }

private:
  /// An offset in the result.
  using Piece = std::optional<int64_t>;

  Piece pieceIn(const Value *Holder) const {
    auto Found = Pieces.find(Holder);
    return Found == Pieces.end() ? Piece() : Found->second;
  }

  bool carry(const Value &Holder, Piece Held) {
    if (Held)
      Pieces[&Holder] = *Held;
    return Held.has_value();
  }

  /// A slot's entry is the piece that would be at the slot's start.
  Piece pieceAt(Value *Pointer) const {
    Address Where(Pointer, Layout);
    Piece Start = isa<AllocaInst>(Where.Base) ? pieceIn(Where.Base) : Piece();
    return Start ? *Start + Where.Offset.Constant : Piece();
  }

  bool write(Value *Pointer, Piece Written, const Instruction &By) {
    Address Where(Pointer, Layout);
    return Written && isa<AllocaInst>(Where.Base) &&
           Variables.in(Where.Base, By).empty() &&
           carry(*Where.Base, *Written - Where.Offset.Constant);
  }

  /// Clang leaves a scope by a switch on a number that it has just stored.
  BasicBlock *successorOf(Instruction &End) const {
    if (isa<BranchInst>(End) && End.getNumSuccessors() == 1)
      return End.getSuccessor(0);
    auto *Switch = dyn_cast<SwitchInst>(&End);
    auto *Load = Switch ? dyn_cast<LoadInst>(Switch->getCondition()) : nullptr;
    ConstantInt *Exit =
        Load ? Exits.lookup(Load->getPointerOperand()) : nullptr;
    return Exit ? Switch->findCaseValue(Exit)->getCaseSuccessor() : nullptr;
  }

  bool store(StoreInst &Store) {
    Value *Slot = Store.getPointerOperand();
    auto *Number = dyn_cast<ConstantInt>(Store.getValueOperand());
    if (!Number || !isa<AllocaInst>(Slot) || !Variables.everIn(Slot).empty())
      return write(Slot, pieceIn(Store.getValueOperand()), Store);
    Pieces.erase(Slot);
    Exits[Slot] = Number;
    return true;
  }

  /// Clang's own steps go to a register's worth of the result, or to a member
  /// that is all of it. The user's go to a smaller member.
  bool keepsToWhole(const GetElementPtrInst &Step) const {
    const auto *Record = dyn_cast<StructType>(Step.getSourceElementType());
    return Step.hasAllConstantIndices() && Record &&
           (Record->isLiteral() ||
            Layout.getTypeAllocSizeInBits(Step.getResultElementType()) >=
                ResultBits);
  }

  /// Returns false if the instruction does more than move the result.
  bool run(Instruction &I) {
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return store(*Store);
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return carry(I, pieceAt(Load->getPointerOperand())) ||
             Exits.contains(Load->getPointerOperand());
    if (auto *Copy = dyn_cast<MemCpyInst>(&I))
      return write(Copy->getDest(), pieceAt(Copy->getSource()), I);
    if (auto *Step = dyn_cast<GetElementPtrInst>(&I))
      return keepsToWhole(*Step);
    if (auto *Field = dyn_cast<ExtractValueInst>(&I)) {
      auto *Record = dyn_cast<StructType>(Call.getType());
      return Record && Field->getAggregateOperand() == &Call &&
             carry(I, Layout.getStructLayout(Record)->getElementOffset(
                          Field->getIndices().front()));
    }
    if (isa<TruncInst, ZExtInst, PtrToIntInst, IntToPtrInst>(I))
      return Layout.getTypeSizeInBits(I.getType()) >= ResultBits &&
             carry(I, pieceIn(I.getOperand(0)));
    return I.isLifetimeStartOrEnd();
  }

  CallInst &Call;
  const FunctionVariables &Variables;
  const DataLayout &Layout;
  uint64_t ResultBits;
  DenseMap<const Value *, int64_t> Pieces;
  DenseMap<const Value *, ConstantInt *> Exits;
};

bool isInFrame(const Value &Base) {
  const auto *Passed = dyn_cast<Argument>(&Base);
  return isa<AllocaInst>(Base) || (Passed && Passed->hasByValAttr());
}

/// Whether the callee may still use this memory of its caller's frame.
bool isReachable(const Value &Memory, const Path &After,
                 const PointerOrigins &Origins) {
  auto IsLifetime = [](const User *U) {
    return cast<Instruction>(U)->isLifetimeStartOrEnd();
  };
  // A variable that is alive at the call has the end of its life after it.
  if (any_of(Memory.users(), IsLifetime) &&
      none_of(Memory.users(), [&](const User *U) {
        return IsLifetime(U) && is_contained(After, U);
      }))
    return false;
  return any_of(Origins.escapesIn(&Memory), [&](const BasicBlock *Escape) {
    return !Escape ||
           isPotentiallyReachable(Escape, After.front()->getParent());
  });
}

bool mayReuseFrame(CallInst &Call, const Path &After,
                   const PointerOrigins &Origins) {
  Function &F = *Call.getFunction();
  for (auto [Parameter, Passed] : zip(F.args(), Call.args())) {
    if (Parameter.hasStructRetAttr() && Passed != &Parameter)
      return false;
    if (Parameter.hasByValAttr()
            ? isReachable(Parameter, After, Origins)
            : any_of(Origins.of(Passed).Known,
                     [](const Region &Each) { return isInFrame(*Each.Base); }))
      return false;
  }
  return none_of(F.getEntryBlock(), [&](const Instruction &I) {
    return isa<AllocaInst>(I) && isReachable(I, After, Origins);
  });
}

bool mayBecomeLoop(const Function &F) {
  return !F.hasOptNone() && !F.isVarArg() && !F.isPresplitCoroutine() &&
         !F.getFnAttribute("disable-tail-calls").getValueAsBool() &&
         !F.callsFunctionThatReturnsTwice() &&
         none_of(instructions(F), [](const Instruction &I) {
           const auto *Slot = dyn_cast<AllocaInst>(&I);
           const auto *Call = dyn_cast<CallInst>(&I);
           return (Slot && !Slot->isStaticAlloca()) ||
                  (Call && Call->isMustTailCall());
         });
}

} // namespace

std::vector<SelfTailCall>
findSelfTailCalls(Function &F, const FunctionVariables &Variables,
                  const PointerOrigins &Origins,
                  ArrayRef<Instruction *> ReturnStatements) {
  std::vector<SelfTailCall> Found;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || Call->getCalledFunction() != &F || Call->isNoTailCall())
      continue;
    Path After = ResultFollower(*Call, Variables).follow();
    if (After.empty() || !mayReuseFrame(*Call, After, Origins))
      continue;
    // With no return statement, a function ends at its closing brace.
    const DebugLoc &End = After.back()->getDebugLoc();
    unsigned Line = End ? End.getLine() : 0;
    for (const Instruction *Each : After)
      if (is_contained(ReturnStatements, Each))
        Line = Each->getDebugLoc().getLine();
    Found.push_back({Call, Line});
  }
  if (!Found.empty() && !mayBecomeLoop(F))
    Found.clear();
  return Found;
}

} // namespace lstrace

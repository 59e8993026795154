#include "analysis/VariableDiscovery.h"

#include "selection/Annotations.h"
#include "types/DebugTypes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;

namespace lstrace {

bool Variable::isReference() const {
  return IsBoundThroughPointer || lstrace::isReference(type());
}

bool Variable::isVariableArray() const {
  const auto *Slot = dyn_cast<AllocaInst>(Storage);
  return Slot && Slot->isArrayAllocation();
}

bool encloses(const DILocalScope *Outer, const DILocalScope *Inner) {
  Outer = Outer->getNonLexicalBlockFileScope();
  while (Inner && Inner != Outer && !isa<DISubprogram>(Inner))
    Inner = dyn_cast_or_null<DILocalScope>(Inner->getScope());
  return Inner == Outer;
}

/// Tuple bindings and the members of an anonymous union are artificial too.
static bool isWrittenByUser(const DILocalVariable &Info) {
  StringRef Name = Info.getName();
  return !Name.empty() &&
         !(Info.isArtificial() &&
           (Name.starts_with("__") || Name.starts_with(".") || Name == "vtt"));
}

/// The argument that is all that a slot ever holds. Clang keeps the address of
/// a returned or indirectly passed object in one.
static Argument *soleArgumentIn(Value *Slot) {
  Argument *Held = nullptr;
  for (User *U : Slot->users())
    if (auto *Store = dyn_cast<StoreInst>(U)) {
      if (Held || !isa<Argument>(Store->getValueOperand()))
        return nullptr;
      Held = cast<Argument>(Store->getValueOperand());
    }
  return Held;
}

/// Fills in where the variable is. Fails on a location that is not understood.
static bool locate(Variable &Found, const DIExpression &Location) {
  for (auto Step : Location.expr_ops()) {
    if (Step.getOp() == dwarf::DW_OP_plus_uconst) {
      Found.Offset += Step.getArg(0);
    } else if (Step.getOp() == dwarf::DW_OP_LLVM_extract_bits_zext ||
               Step.getOp() == dwarf::DW_OP_LLVM_extract_bits_sext) {
      Found.Offset += Step.getArg(0) / 8;
      Found.FirstBit = Step.getArg(0) % 8;
      Found.Bits = Step.getArg(1);
    } else if (Step.getOp() != dwarf::DW_OP_deref || Found.Offset ||
               Found.IsBoundThroughPointer) {
      return false;
    } else if (Argument *Object = soleArgumentIn(Found.Storage)) {
      Found.Storage = Object;
    } else {
      Found.IsBoundThroughPointer = true;
    }
  }
  return true;
}

/// With assignment tracking, only the lifetime says where a declaration is.
static Instruction *afterLifetimeStart(Value *Storage) {
  for (User *U : Storage->users())
    if (auto *Call = dyn_cast<IntrinsicInst>(U);
        Call && Call->getIntrinsicID() == Intrinsic::lifetime_start)
      return Call->getNextNode();
  return nullptr;
}

static bool isBypassed(const Variable &Local, const DominatorTree &Dominators) {
  if (!Dominators.isReachableFromEntry(Local.Declaration->getParent()))
    return true;
  // Storage with a lifetime is never bypassed, and must not be used earlier.
  if (!isa<AllocaInst>(Local.Storage) || Local.isVariableArray() ||
      afterLifetimeStart(Local.Storage))
    return false;
  const DILocalScope *Scope = Local.Info->getScope();
  return any_of(Local.Storage->users(), [&](const User *U) {
    const auto *I = cast<Instruction>(U);
    const DebugLoc &At = I->getDebugLoc();
    // The return value's slot has other uses too, outside the variable's life.
    bool IsReturned =
        isa<LoadInst>(I) && I->hasOneUser() && isa<ReturnInst>(I->user_back());
    return At && At.getLine() > Local.Info->getLine() &&
           encloses(Scope, At->getScope()) && !IsReturned &&
           I != Local.Declaration &&
           !Dominators.dominates(Local.Declaration, I);
  });
}

/// The last line that has code in each block, or in one inside it.
static DenseMap<const DILocalScope *, unsigned>
lastLinesOfBlocks(const Function &F) {
  DenseMap<const DILocalScope *, unsigned> LastLines;
  for (const Instruction &I : instructions(F)) {
    const DebugLoc &At = I.getDebugLoc();
    // A landing pad has the line of its cleanup, in the scope of its call.
    if (!At || I.getParent()->isEHPad() ||
        At->getFile() != F.getSubprogram()->getFile())
      continue;
    for (const auto *Block = dyn_cast<DILexicalBlockBase>(At->getScope());
         Block && LastLines[Block] < At.getLine();
         Block = dyn_cast<DILexicalBlockBase>(Block->getScope()))
      LastLines[Block] = At.getLine();
  }
  return LastLines;
}

FunctionVariables::FunctionVariables(Function &F,
                                     const DominatorTree &Dominators)
    : Dominators(Dominators) {
  MapVector<const DILocalVariable *, Variable> Found;
  SkippedLocals Marked;
  DenseMap<const DILocalVariable *, SmallPtrSet<const Value *, 2>> StoragesOf;
  for (Instruction &I : instructions(F)) {
    Marked.add(I);
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      const DILocalVariable *Info = Record.getVariable();
      bool IsTracked = Record.isDbgAssign();
      Value *Storage =
          IsTracked ? Record.getAddress() : Record.getVariableLocationOp(0);
      if (Record.isDbgValue() ||
          !isa_and_nonnull<AllocaInst, Argument>(Storage) ||
          !isWrittenByUser(*Info) || Record.getDebugLoc().getInlinedAt())
        continue;
      Variable Local = {Info, Storage};
      if (!locate(Local, *(IsTracked ? Record.getAddressExpression()
                                     : Record.getExpression()))) {
        Omitted.emplace_back(Info, "its location is not a plain address");
        continue;
      }
      Local.Column = Record.getDebugLoc().getCol();
      if (!Info->isParameter())
        Local.Declaration = IsTracked ? afterLifetimeStart(Storage) : &I;
      StoragesOf[Info].insert(Local.Storage);
      // A coroutine's parameter is declared again for its copy in the frame.
      Variable &Kept = Found.insert({Info, Local}).first->second;
      auto *Earlier = dyn_cast<AllocaInst>(Kept.Storage);
      auto *Later = dyn_cast<AllocaInst>(Local.Storage);
      if (Later && Info->isParameter() &&
          (!Earlier || Earlier->comesBefore(Later)))
        Kept = Local;
    }
  }

  DenseMap<const DILocalScope *, unsigned> LastLines = lastLinesOfBlocks(F);
  std::set<std::tuple<StringRef, unsigned, unsigned>> Positions;
  StringMap<unsigned> Namesakes, Numbered;
  for (const DILocalVariable *Info : make_first_range(Found))
    Namesakes[Info->getName()] += Info->isParameter();
  // Clang declares the parameters first, in their order.
  for (auto &[Info, Local] : Found) {
    if (any_of(StoragesOf[Info], [&](const Value *Storage) {
          return Marked.contains(Storage, Info->getName());
        })) {
      Omitted.emplace_back(Info, "it is marked LSTRACE_SKIP");
      Local.IsSkipped = true;
      ByStorage[Local.Storage].push_back(&Skipped.emplace_back(Local));
      continue;
    }
    if (Info->isParameter() && Namesakes[Info->getName()] > 1)
      Local.NameInPack =
          (Info->getName() + "$" + Twine(Numbered[Info->getName()]++)).str();
    // A macro can declare several in one place.
    while (
        !Positions.emplace(Local.name(), Info->getLine(), Local.Column).second)
      ++Local.Column;
    Local.LastLine =
        LastLines.lookup(Info->getScope()->getNonLexicalBlockFileScope());
    if (Local.Declaration && isBypassed(Local, Dominators))
      Local.Declaration = nullptr;
    ByStorage[Local.Storage].push_back(&Variables.emplace_back(Local));
  }
}

SmallVector<const Variable *, 1>
FunctionVariables::in(const Value *Storage, const Instruction &At) const {
  SmallVector<const Variable *, 1> Alive = ByStorage.lookup(Storage);
  // The return value's slot serves other variables, and other returns, too.
  erase_if(Alive, [&](const Variable *Local) {
    const DebugLoc &Where = At.getDebugLoc();
    if (Local->isParameter() || !isAggregate(Local->type()) || !Where)
      return false;
    if (Local->Declaration)
      return Local->Declaration != &At &&
             !Dominators.dominates(Local->Declaration, &At);
    return !encloses(Local->Info->getScope(), Where->getScope()) ||
           (Where->getFile() == Local->Info->getFile() && Where.getLine() &&
            Where.getLine() < Local->Info->getLine());
  });
  return Alive;
}

} // namespace lstrace

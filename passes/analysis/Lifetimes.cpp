#include "analysis/Lifetimes.h"

#include "analysis/PointerOrigins.h"
#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

using Chain = Lifetimes::Chain;

static unsigned depthOf(Chain Alive) { return Alive ? Alive->Depth : 0; }

static Chain common(Chain A, Chain B) {
  while (A != B) {
    if (depthOf(A) < depthOf(B))
      std::swap(A, B);
    A = A->Outer;
  }
  return A;
}

static Chain without(Chain Alive, Chain Dead) {
  return depthOf(Alive) >= Dead->Depth && common(Alive, Dead) == Dead
             ? Dead->Outer
             : Alive;
}

static Chain visibleIn(Chain Alive, const DILocalScope *Scope) {
  while (Alive && Alive->Source->Declaration &&
         !encloses(Alive->Source->Info->getScope(), Scope))
    Alive = Alive->Outer;
  return Alive;
}

static bool isIntrinsic(const Value &V, Intrinsic::ID Id) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && Call->getIntrinsicID() == Id;
}

static bool callsDestructor(const User &U) {
  const auto *Call = dyn_cast<CallBase>(&U);
  return Call && Call->getCalledFunction() &&
         isDestructor(*Call->getCalledFunction());
}

/// The stackrestore calls that free a variable array.
static SmallVector<const Instruction *> restoresOf(const Instruction &Array) {
  const Instruction *Save = &Array;
  while (Save && !isIntrinsic(*Save, Intrinsic::stacksave))
    Save = Save->getPrevNode();
  SmallVector<const Instruction *> Restores;
  if (Save && Save->hasOneUser() && isa<StoreInst>(Save->user_back()))
    for (const User *Load : Save->user_back()->getOperand(1)->users())
      for (const User *Restore : Load->users())
        Restores.push_back(cast<Instruction>(Restore));
  return Restores;
}

/// The calls that destroy the variable, or its elements in a loop.
static SmallVector<const Instruction *> destructorsOf(const Variable &Local) {
  const DIType *Type = stripped(Local.type());
  bool IsArray = Type && Type->getTag() == dwarf::DW_TAG_array_type;
  SmallVector<const Instruction *> Calls;
  SmallSetVector<const Value *, 8> Pointers;
  Pointers.insert(Local.Storage);
  for (size_t Index = 0; Index < Pointers.size(); ++Index)
    for (const User *U : Pointers[Index]->users()) {
      if (IsArray && isa<GetElementPtrInst, PHINode>(U))
        Pointers.insert(U);
      else if (callsDestructor(*U) &&
               (!IsArray ||
                isa<PHINode>(cast<Instruction>(U)->getParent()->front())))
        Calls.push_back(cast<Instruction>(U));
    }
  return Calls;
}

void Lifetimes::findEnds(const WatchedVariable &Each,
                         const DominatorTree &Dominators) {
  const Variable &Local = *Each.Source;
  for (const User *U : Local.Storage->users())
    if (isIntrinsic(*U, Intrinsic::lifetime_end))
      Ends[cast<Instruction>(U)].push_back(&Each);
  if (Local.isVariableArray())
    for (const Instruction *Restore :
         restoresOf(*cast<Instruction>(Local.Storage)))
      Ends[Restore].push_back(&Each);
  // After an explicit destructor call, a new object is made in the same place.
  for (const Instruction *Call : destructorsOf(Local)) {
    auto IsLaterUse = [&](const User *U) {
      return !isMereAnnotation(*U) && !callsDestructor(*U) &&
             Dominators.dominates(Call, cast<Instruction>(U));
    };
    if (none_of(Local.Storage->users(), IsLaterUse))
      Ends[Call].push_back(&Each);
  }
}

/// A variable's outer one is the nearest that dominates it and is in scope.
void Lifetimes::link(const DominatorTree &Dominators) {
  DenseMap<const DomTreeNode *, Chain> AtEnd;
  for (const DomTreeNode *Node : depth_first(Dominators.getRootNode())) {
    Chain Alive = AtEnd.lookup(Node->getIDom());
    for (const Instruction &I : *Node->getBlock())
      for (WatchedVariable *Declared : Begins.lookup(&I)) {
        Declared->Outer =
            Declared->Source->Declaration
                ? visibleIn(Alive, Declared->Source->Info->getScope())
                : Alive;
        Declared->Depth = depthOf(Declared->Outer) + 1;
        Alive = Declared;
      }
    AtEnd[Node] = Alive;
  }
}

Chain Lifetimes::transfer(const BasicBlock &Block, Chain Alive) {
  const DILocalScope *Scope = nullptr;
  Chain Visible = Alive;
  for (const Instruction &I : Block) {
    Chain Before = Alive;
    if (auto Declared = Begins.find(&I); Declared != Begins.end())
      Alive = Declared->second.back();
    if (auto Dead = Ends.find(&I); Dead != Ends.end())
      for (Chain Each : Dead->second)
        Alive = without(Alive, Each);
    const DILocalScope *Here =
        I.getDebugLoc() ? I.getDebugLoc()->getScope() : Scope;
    if (Alive != Before || Here != Scope)
      Visible = Here ? visibleIn(Alive, Here) : Alive;
    Scope = Here;
    if (I.mayWriteToMemory() || isa<CallBase>(I))
      After[&I] = Visible;
  }
  return Alive;
}

static Chain withoutConstructed(Chain Alive, const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  while (Alive && Call.arg_size() &&
         Call.getArgOperand(0) == Alive->Source->Storage &&
         (Call.hasStructRetAttr() || (Callee && isConstructor(*Callee))))
    Alive = Alive->Outer;
  return Alive;
}

Chain Lifetimes::afterThrow(const CallBase &Call) const {
  return withoutConstructed(after(Call), Call);
}

Lifetimes::Lifetimes(std::deque<WatchedVariable> &Watched, Instruction &Entry,
                     const DominatorTree &Dominators) {
  if (Watched.empty())
    return;
  for (bool IsAtEntry : {true, false})
    for (WatchedVariable &Each : Watched)
      if (!Each.Source->Declaration == IsAtEntry)
        Begins[IsAtEntry ? &Entry : Each.Source->Declaration].push_back(&Each);
  link(Dominators);
  for (const WatchedVariable &Each : Watched)
    if (Each.Depth)
      findEnds(Each, Dominators);

  // A variable is alive in a block only if it is on every way in.
  ReversePostOrderTraversal<const Function *> Order(Entry.getFunction());
  DenseMap<const BasicBlock *, Chain> AtStart = {{*Order.begin(), nullptr}};
  for (bool Changed = true; std::exchange(Changed, false);) {
    DenseSet<const BasicBlock *> Done;
    for (const BasicBlock *Block : Order) {
      Done.insert(Block);
      Chain Alive = transfer(*Block, AtStart.lookup(Block));
      const auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator());
      for (const BasicBlock *Next : successors(Block)) {
        Chain Passed = Invoke && Next == Invoke->getUnwindDest()
                           ? withoutConstructed(Alive, *Invoke)
                           : Alive;
        Chain &Known = AtStart.try_emplace(Next, Passed).first->second;
        Chain Merged = common(Known, Passed);
        Changed |=
            std::exchange(Known, Merged) != Merged && Done.contains(Next);
      }
    }
  }
}

} // namespace lstrace

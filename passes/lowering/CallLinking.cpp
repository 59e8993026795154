#include "lowering/CallLinking.h"

#include "CalleeName.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

bool isRealCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Marker::of(I) || isHook(I))
    return false;
  if (Call->getIntrinsicID())
    return calleeName(I).starts_with("llvm.coro.") || Call->doesNotReturn();
  return true;
}

/// A library call that soon returns, throws or ends the process, and makes no
/// other call current.
static bool isBrief(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Callee->isIntrinsic())
    return false;
  StringRef Name = Callee->getName();
  return Callee->willReturn() || Name.starts_with("_Zn") ||
         Name.starts_with("_Zd") ||
         is_contained({"__assert_fail", "abort"}, Name);
}

bool CallLinking::isPlain(const Value *Tracker) {
  if (auto Known = Plain.find(Tracker); Known != Plain.end())
    return Known->second;
  return Plain[Tracker] =
             isa<AllocaInst>(Tracker) &&
             all_of(Tracker->users(), [&](const User *U) {
               std::optional<Marker> Use = Marker::of(*cast<Instruction>(U));
               return Use ? Use->tracker() == Tracker &&
                                Use->Event != MarkerEvent::StateMachineEntry
                          : cast<Instruction>(U)->isLifetimeStartOrEnd();
             });
}

namespace {

/// Follows every path from an entry to its exits.
class Walk {
public:
  Walk(CallLinking &Links, const Value *Tracker)
      : Links(Links), Tracker(Tracker) {}

  bool endsSoon(const Instruction *From) {
    const BasicBlock *Block = From->getParent();
    for (const Instruction *I = From; I; I = I->getNextNode()) {
      std::optional<Marker> Found = Marker::of(*I);
      if (Found && Found->tracker() == Tracker && Found->closesCall())
        return true;
      bool IsHarmless = !isRealCall(*I) || isBrief(*cast<CallBase>(I));
      if (!Budget-- || !IsHarmless ||
          (Found && Found->opensCall() && !Links.isPlain(Found->tracker())))
        return false;
    }
    if (succ_empty(Block))
      return isa<UnreachableInst>(Block->getTerminator());
    return all_of(successors(Block), [&](const BasicBlock *Next) {
      // A block that is not finished yet is one that this path came through.
      auto [Seen, IsNew] = Finished.try_emplace(Next, false);
      return IsNew ? endsSoon(&Next->front()) && (Finished[Next] = true)
                   : Seen->second;
    });
  }

private:
  CallLinking &Links;
  const Value *Tracker;
  unsigned Budget = 500;
  SmallDenseMap<const BasicBlock *, bool> Finished;
};

} // namespace

bool CallLinking::isLinked(const Value *Tracker) {
  auto [Entry, IsNew] = Linked.try_emplace(Tracker);
  if (IsNew)
    Entry->second =
        !isPlain(Tracker) || any_of(Tracker->users(), [&](const User *U) {
          std::optional<Marker> Use = Marker::of(*cast<Instruction>(U));
          return Use && Use->opensCall() &&
                 !Walk(*this, Tracker).endsSoon(Use->Call->getNextNode());
        });
  return Entry->second;
}

} // namespace lstrace

#include "lowering/ClockReads.h"

#include "selection/HotFunctions.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace {
namespace {

using Entry = ClockReads::Entry;

/// It may be slow, or it may order this thread's events after another's.
bool mayTakeTime(const Instruction &I) {
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    return !Length || Length->getZExtValue() > LSTRACE_CLOCK_SPAN;
  }
  return isRealCall(I) || I.isAtomic() ||
         (I.isVolatile() && !I.hasMetadata(LLVMContext::MD_nosanitize));
}

/// A caller in another file cannot know whether this function is traced. A
/// traced one shows itself by leaving a receipt as it returns.
bool givesReceipt(const Function &F) { return !F.hasLocalLinkage(); }

/// Another file may define it, or the linker may pick an untraced copy.
bool mayBeUntraced(const Function &F) {
  return !F.hasExactDefinition() || !F.isDSOLocal();
}

/// Tickets for these would be wasted. LLVM gives libc's functions attributes
/// that a declaration of the user's seldom has.
bool isLibraryFunction(const Function &Declared) {
  StringRef Name = Declared.getName();
  return Declared.doesNotFreeMemory() || Declared.willReturn() ||
         Declared.doesNotReturn() ||
         any_of(
             ArrayRef<StringRef>{"__", "_Zn", "_Zd", "_ZSt", "_ZNS", "_ZNKS"},
             [&](StringRef Start) { return Name.starts_with(Start); });
}

/// An untraced copy leaves its ticket lying, and no other function may take it.
uint32_t ticketFor(const Function &F) {
  return givesReceipt(F) ? xxh3_64bits(F.getName()) | 3 : 1;
}
uint32_t receiptOf(const Function &F) { return ticketFor(F) - 1; }

/// Follows where the thread's last reading is *stale*: time may have passed,
/// and the clock has not been made due yet. That is put off while it can be.
class Planner {
public:
  Planner(const ClockReads &Module, Function &F,
          MutableArrayRef<PlannedRun> Runs, bool IsTrusted)
      : Module(Module), Loops(DominatorTree(F)), IsTrusted(IsTrusted),
        IsTraced(F.hasFnAttribute(TracedAttribute)) {
    for (PlannedRun &Run : Runs) {
      Appending.insert(Run.last()->getParent());
      if (Run.Timed != Timing::Never)
        Timed[Run.last()] = &Run;
    }
  }

  std::vector<ClockReads::Note> plan(Function &F, Entry Start) {
    if (Start == Entry::ByTicket)
      Notes.push_back({&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
                       {ClockNote::TakeTicket, ticketFor(F)}});
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
      bool IsStale =
          Block->isEntryBlock() ? Start == Entry::Unknown : join(*Block);
      StaleAtStart[Block] = IsStale;
      const BasicBlock *From = Block->getUniquePredecessor();
      Owing = Block->isEHPad() ? nullptr : OwingAtEnd.lookup(From);
      for (Instruction &I : *Block)
        IsStale = pass(I, takeReceipt(I) ? false : IsStale);
      OwingAtEnd[Block] = Owing;
      StaleAtEnd[Block] = IsStale;
      for (BasicBlock *Next : successors(Block))
        if (auto Seen = StaleAtStart.find(Next);
            Seen != StaleAtStart.end() && !Seen->second)
          settle(*Block);
    }
    return std::move(Notes);
  }

private:
  /// Only where something may make use of it.
  bool takeReceipt(Instruction &I) {
    if (!Timed.contains(&I) && !Module.entryOfCallee(I)) {
      if (mayTakeTime(I))
        Owing = nullptr;
      if (!I.isTerminator() || isa<UnreachableInst, ResumeInst>(I))
        return false;
    }
    if (Owing)
      Notes.push_back({&I, {ClockNote::TakeTicket, receiptOf(*Owing)}});
    return std::exchange(Owing, nullptr);
  }

  bool pass(Instruction &I, bool IsStale) {
    if (PlannedRun *Run = Timed.lookup(&I)) {
      // A function that the user has singled out is timed exactly.
      if (!IsStale && Run->Timed == Timing::WithClockCalls &&
          none_of(Run->Events, [](auto &Each) { return Each.isAnnotated(); }))
        Run->Timed = Timing::WhenDue;
      return false;
    }
    if (std::optional<Entry> Callee = Module.entryOfCallee(I)) {
      const Function &Target = *cast<CallBase>(I).getCalledFunction();
      if (IsStale && Callee == Entry::Accounted)
        Notes.push_back({&I, {ClockNote::MakeDue}});
      else if (!IsStale && Callee == Entry::ByTicket)
        Notes.push_back({&I, {ClockNote::GiveTicket, ticketFor(Target)}});
      if (!IsStale && mayBeUntraced(Target))
        Owing = &Target;
      return mayBeUntraced(Target);
    }
    if (IsTrusted && isa<ReturnInst>(I)) {
      const Function &Own = *I.getFunction();
      if (IsStale)
        Notes.push_back({&I, {ClockNote::MakeDue}});
      else if (givesReceipt(Own))
        Notes.push_back({&I, {ClockNote::GiveTicket, receiptOf(Own)}});
    }
    return IsStale || mayTakeTime(I);
  }

  /// A call that ends its block comes after anything that is put there.
  static bool canSettle(const BasicBlock *Block) {
    return !isa<CallBase>(Block->getTerminator());
  }

  void settle(BasicBlock &Block) {
    if (std::exchange(StaleAtEnd[&Block], false))
      Notes.push_back({Block.getTerminator(), {ClockNote::MakeDue}});
  }

  /// Returns whether it is stale at the block's start.
  bool join(BasicBlock &Block) {
    if (Block.isEHPad())
      return true;
    unsigned Stale = 0, Fresh = 0;
    bool IsLoopedTo = false;
    for (BasicBlock *From : predecessors(&Block)) {
      auto Seen = StaleAtEnd.find(From);
      bool IsSeen = Seen != StaleAtEnd.end();
      if ((!IsSeen || Seen->second) && !canSettle(From))
        return true;
      IsLoopedTo |= !IsSeen;
      if (IsSeen)
        ++(Seen->second ? Stale : Fresh);
    }
    // Untraced code would pay for notes on paths that may record nothing.
    if (IsLoopedTo ? !IsTraced || !isAccounted(Block)
                   : Stale && (!Fresh || !IsTraced))
      return true;
    for (BasicBlock *From : predecessors(&Block))
      if (StaleAtEnd.contains(From))
        settle(*From);
    return false;
  }

  /// Whether it heads a loop that appends on every turn, and that would not
  /// make the clock due for nothing.
  bool isAccounted(const BasicBlock &Header) const {
    if (!Loops.isLoopHeader(&Header))
      return false;
    const Loop &Around = *Loops.getLoopFor(&Header);
    bool UsesClock = false, TakesTime = false;
    for (const BasicBlock *Block : Around.blocks())
      for (const Instruction &I : *Block) {
        if (Timed.contains(&I) || Module.entryOfCallee(I))
          UsesClock = true;
        else
          TakesTime |= mayTakeTime(I);
      }
    return (UsesClock || !TakesTime) && !hasSilentTurn(Around);
  }

  bool hasSilentTurn(const Loop &Around) const {
    SmallSetVector<const BasicBlock *, 8> Reached;
    Reached.insert(Around.getHeader());
    for (size_t Index = 0; Index < Reached.size(); ++Index) {
      const BasicBlock *Block = Reached[Index];
      if (Appending.contains(Block) || any_of(*Block, isRealCall))
        continue;
      for (const BasicBlock *Next : successors(Block)) {
        if (Next == Around.getHeader())
          return true;
        if (Around.contains(Next))
          Reached.insert(Next);
      }
    }
    return false;
  }

  const ClockReads &Module;
  LoopInfo Loops;
  bool IsTrusted, IsTraced;
  /// By the markers where they are appended.
  DenseMap<const Instruction *, PlannedRun *> Timed;
  DenseSet<const BasicBlock *> Appending;
  DenseMap<const BasicBlock *, bool> StaleAtStart, StaleAtEnd;
  /// The function that has just returned, if its receipt is yet to be taken.
  const Function *Owing = nullptr;
  DenseMap<const BasicBlock *, const Function *> OwingAtEnd;
  std::vector<ClockReads::Note> Notes;
};

} // namespace

ClockReads::ClockReads(const Module &M) {
  if (!canAppendInline(M))
    return;
  SmallVector<const Function *> Traced;
  for (const Function &F : M) {
    if (F.isDeclaration() && !F.isIntrinsic() && !isLibraryFunction(F) &&
        !F.hasFnAttribute(HotAttribute))
      Trusted[&F] = Entry::ByTicket;
    auto IsMarker = [](const Instruction &I) { return Marker::of(I); };
    if (F.hasOptNone() || F.isPresplitCoroutine() ||
        none_of(instructions(F), IsMarker))
      continue;
    Noting.insert(&F);
    if (F.hasFnAttribute(TracedAttribute) && !F.isInterposable() &&
        none_of(F, [](const BasicBlock &Block) {
          return Block.getTerminatingMustTailCall();
        }))
      Traced.push_back(&F);
  }
  auto IsNotingCall = [&](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U) && Call->getCalledFunction() &&
           Noting.contains(Call->getFunction());
  };
  for (const Function *F : Traced)
    Trusted[F] = F->hasLocalLinkage() && all_of(F->uses(), IsNotingCall)
                     ? Entry::Accounted
                 : givesReceipt(*F) || any_of(F->uses(), IsNotingCall)
                     ? Entry::ByTicket
                     : Entry::Unknown;
}

std::optional<Entry> ClockReads::entryOfCallee(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  auto Found = Trusted.find(Call ? Call->getCalledFunction() : nullptr);
  return Found == Trusted.end() ? std::nullopt : std::optional(Found->second);
}

std::vector<ClockReads::Note>
ClockReads::plan(Function &F, MutableArrayRef<PlannedRun> Runs) const {
  if (!Noting.contains(&F))
    return {};
  return Planner(*this, F, Runs, Trusted.contains(&F))
      .plan(F, Trusted.lookup(&F));
}

} // namespace lstrace

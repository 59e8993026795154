#include "analysis/TracePlan.h"

#include "format/Records.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

static bool isTaken(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &U) {
    const User &Next = *U.getUser();
    if (isa<GetElementPtrInst>(Next))
      return isTaken(Next);
    if (isa<StoreInst>(Next))
      // Clang keeps an argument's address in a slot, for the debugger alone.
      return U.getOperandNo() == 0 &&
             !(isa<Argument>(U) && Next.getOperand(1)->hasOneUse());
    return !isa<LoadInst, MemIntrinsic>(Next) && !isMereAnnotation(Next);
  });
}

bool isAddressTaken(const Variable &Local) { return isTaken(*Local.Storage); }

/// The storage that an instruction writes by name, with no pointer in between.
static const Value *directlyWritten(const Instruction &I) {
  if (!isa<StoreInst, MemIntrinsic, AtomicRMWInst>(I))
    return nullptr;
  const Value *Base = Address(writtenPointer(I), I.getDataLayout()).Base;
  // A variable array is filled in a loop, from its start.
  if (const auto *Cursor = dyn_cast<PHINode>(Base);
      Cursor && isAutomaticFill(I))
    Base = Cursor->getIncomingValue(0);
  return isa<AllocaInst, Argument>(Base) ? Base : nullptr;
}

/// Clang's prologue has no source location.
static Instruction *endOfPrologue(Function &F) {
  return &*find_if(F.getEntryBlock(), [](const Instruction &I) {
    return I.getDebugLoc() || I.isTerminator();
  });
}

/// The constructor that made an argument's object may have kept its address.
static bool isExposedByCaller(const Variable &Local) {
  const auto *Passed = dyn_cast<Argument>(Local.Storage);
  return Passed && !Passed->hasByValAttr() && !Passed->hasStructRetAttr();
}

void TracePlan::chooseWatched(ArrayRef<Instruction *> Body,
                              const WriteEffects &Effects) {
  DenseSet<const Value *> Reached;
  for (Instruction *I : Body) {
    // The target of a reference is looked up among the watches.
    bool Binds = isa<StoreInst>(I) &&
                 any_of(Variables.in(I->getOperand(1), *I),
                        [](const Variable *V) { return V->isReference(); });
    if (directlyWritten(*I) && !Binds)
      continue;
    Regions Targets =
        Binds ? Effects.origins().of(I->getOperand(0)) : Effects.of(*I);
    for (const Region &Target : Targets.Known)
      Reached.insert(Target.Base);
  }
  for (const Variable &Local : Variables.all()) {
    if (Local.isReference() || Local.isThis() ||
        (!dataSizeOf(Local.type()) && !Local.isVariableArray()) ||
        (!isAddressTaken(Local) && !isExposedByCaller(Local)))
      continue;
    bool Owns = ownsContents(Local.type());
    bool Escapes = !Prune || Owns || isExposedByCaller(Local) ||
                   Effects.origins().escapes(Local.Storage);
    if (Escapes || Reached.contains(Local.Storage))
      Watches[&Local] =
          &Watched.emplace_back(WatchedVariable{&Local, Escapes, Owns});
  }
}

/// The part of a watched variable that may have been written.
static std::optional<Checks::Part> writtenPart(const WatchedVariable &Watch,
                                               const Regions &Written) {
  const Variable &Local = *Watch.Source;
  Checks::Part Whole = {&Watch, 0, format::MaxValueSize};
  if (Written.Unknown && Watch.Escapes)
    return Whole;
  for (const Region &Target : Written.Known) {
    // The caller may have handed over a container, and kept a pointer into it.
    if (Watch.OwnsContents &&
        (isa<Argument>(Target.Base) || Target.Base == Local.Storage))
      return Whole;
    if (Target.Base != Local.Storage)
      continue;
    if (Local.isVariableArray())
      return Whole;
    auto Compared = int64_t(
        std::min<uint64_t>(dataSizeOf(Local.type()), format::MaxValueSize));
    int64_t Start =
        std::max<int64_t>(Target.Bytes.Start - int64_t(Local.Offset), 0);
    int64_t End = std::min(Target.Bytes.End - int64_t(Local.Offset), Compared);
    if (Start >= End)
      continue;
    // A punned write is one to all of the part that it overlaps.
    Place Selector = selectorOf(Local, Start, End - Start);
    return Checks::Part{&Watch,
                        uint32_t(Selector.Offset.Constant - Local.Offset),
                        uint32_t(std::min<uint64_t>(sizeOf(Selector.Type),
                                                    format::MaxValueSize))};
  }
  return std::nullopt;
}

Checks TracePlan::chooseChecks(const WatchedVariable *Alive,
                               const Regions &Written) const {
  constexpr unsigned MaxParts = 2;
  constexpr unsigned MaskBits = 64;
  Checks Chosen;
  if (!Prune) {
    Chosen.Innermost = Alive;
    return Chosen;
  }
  if (!Written.Unknown && Written.Known.empty())
    return Chosen;

  const WatchedVariable *Each = Alive;
  unsigned Position = 0;
  for (; Each && (Position < MaskBits || !Written.Unknown);
       Each = Each->Outer) {
    if (std::optional<Checks::Part> Part = writtenPart(*Each, Written)) {
      Chosen.Parts.insert(Chosen.Parts.begin(), *Part);
      if (!Chosen.Innermost)
        Chosen.Innermost = Each;
    } else if (Chosen.Innermost && Position < MaskBits) {
      Chosen.Skipped |= uint64_t(1) << Position;
    }
    Position += Chosen.Innermost != nullptr;
  }
  if (Each || Chosen.Parts.size() > MaxParts)
    Chosen.Parts.clear();
  else
    Chosen = {std::move(Chosen.Parts)};
  return Chosen;
}

TracePlan::TracePlan(Function &F, CalleeSummaries &Callees, bool Prune)
    : F(F), Dominators(F), Variables(F, Dominators),
      Coroutine(CoroutineShape::of(F, Dominators)),
      Entry(Coroutine ? Coroutine->Entry : endOfPrologue(F)), Prune(Prune) {
  std::vector<Instruction *> Body;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (Dominators.dominates(Entry->getParent(), Block))
      for (Instruction &I :
           make_range(Block == Entry->getParent() ? Entry->getIterator()
                                                  : Block->begin(),
                      Block->end()))
        if (!Coroutine || Coroutine->isInBody(I))
          Body.push_back(&I);

  WriteEffects Effects(F, Callees);
  chooseWatched(Body, Effects);
  Lifetimes Alive(Watched, *Entry, Dominators);
  auto Writes = findNamedWrites(Body, Variables);
  DenseMap<const Instruction *, SmallVector<const Variable *, 0>> Declared;
  for (const Variable &Local : Variables.all())
    Declared[Local.Declaration].push_back(&Local);

  for (Instruction *I : Body) {
    Step Next = {I, Declared.lookup(I)};
    Next.Writes = Writes.lookup(I);
    if (any_of(Next.Writes, [](const NamedWrite &Write) {
          return Write.bindsReference();
        })) {
      Regions Target = Effects.origins().of(I->getOperand(0));
      if (Target.Unknown || any_of(Target.Known, [&](const Region &R) {
            return !Variables.in(R.Base, *I).empty();
          }))
        Next.AliasTargets = Alive.after(*I);
    }
    auto *Call = dyn_cast<CallBase>(I);
    bool IsTailCall = Call && Call->isMustTailCall();
    if (const Value *Storage = directlyWritten(*I)) {
      for (const Variable *Local : Variables.in(Storage, *I))
        if (const WatchedVariable *Watch = watchOf(*Local))
          Next.Refreshed.push_back(Watch);
    } else if ((writtenPointer(*I) || Call) && !isMereAnnotation(*I) &&
               !IsTailCall && !isa<CallBrInst>(I)) {
      Regions Written = Effects.of(*I);
      if (!Call || !Call->doesNotReturn())
        Next.OnReturn = chooseChecks(Alive.after(*I), Written);
      if (Call && !Call->doesNotThrow() && !Call->isInlineAsm())
        Next.OnThrow = chooseChecks(Alive.afterThrow(*Call), Written);
      Next.MaySwitch = Call && Callees.of(*Call).MaySwitch;
      ChecksKept += Next.OnReturn.size() + Next.OnThrow.size();
    }
    if (Call || !Next.Declared.empty() || !Next.Writes.empty() ||
        !Next.Refreshed.empty() || !Next.OnReturn.empty())
      Steps.push_back(std::move(Next));
  }
  if (Coroutine)
    for (const CoroutineShape::Await &Await : Coroutine->Awaits)
      OnResume.push_back(
          chooseChecks(Alive.after(*Await.Save), {/*Unknown=*/true, {}}));
}

} // namespace lstrace

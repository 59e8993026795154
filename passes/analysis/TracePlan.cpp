#include "analysis/TracePlan.h"

#include "CalleeName.h"
#include "analysis/LoopHoisting.h"
#include "analysis/PartFinder.h"
#include "analysis/UnstoredBytes.h"
#include "format/Records.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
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
  if (!writtenPointer(I))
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
    // Clang puts this call of OpenMP's ahead of the arguments' stores.
    return (I.getDebugLoc() && calleeName(I) != "__kmpc_global_thread_num") ||
           I.isTerminator();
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
    if (Local.isReference() || Local.isThis() || Local.Bits ||
        (!dataSizeOf(Local.type()) && !Local.isVariableArray()) ||
        (!isAddressTaken(Local) && !isExposedByCaller(Local)))
      continue;
    bool Owns = ownsContents(Local.type());
    bool Escapes = Owns || isExposedByCaller(Local) ||
                   Effects.origins().escapes(Local.Storage);
    if (!Prune || Escapes || Reached.contains(Local.Storage))
      Watches[&Local] =
          &Watched.emplace_back(WatchedVariable{&Local, Escapes, Owns});
  }
  for (const WatchedVariable &Watch : Watched)
    if (auto Parts = partsBeyondCopy(Place::of(*Watch.Source)); !Parts.empty())
      LargeParts.emplace_back(&Watch, std::move(Parts));
}

void TracePlan::rankEscapes(const PointerOrigins &Origins) {
  unsigned Rank = F.size();
  for (auto Cycle = scc_begin(&F); !Cycle.isAtEnd(); ++Cycle, --Rank)
    for (const BasicBlock *Block : *Cycle)
      Ranks[Block] = Rank;
  for (WatchedVariable &Watch : Watched) {
    if (Watch.OwnsContents || isExposedByCaller(*Watch.Source))
      continue;
    Watch.FirstEscape = UINT_MAX;
    for (const BasicBlock *Block : Origins.escapesIn(Watch.Source->Storage))
      Watch.FirstEscape = std::min(Watch.FirstEscape, Ranks.lookup(Block));
  }
}

/// The part of a watched variable that may have been written.
static std::optional<Checks::Part> writtenPart(const WatchedVariable &Watch,
                                               const Regions &Written,
                                               bool HasEscaped) {
  const Variable &Local = *Watch.Source;
  Checks::Part Whole = {&Watch, 0, format::MaxValueSize};
  if (Written.Unknown && HasEscaped)
    return Whole;
  for (const Region &Target : Written.Known) {
    // The caller may have handed over a container, and kept a pointer into it.
    const auto *Passed = dyn_cast<Argument>(Target.Base);
    if (Watch.OwnsContents && ((Passed && !Passed->hasStructRetAttr()) ||
                               Target.Base == Local.Storage))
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
                               const Regions &Written, const Instruction &At,
                               const WatchedVariable *Except) const {
  constexpr unsigned MaxParts = 2;
  constexpr unsigned MaskBits = 64;
  Checks Chosen;
  if (!Prune) {
    Chosen.Innermost = Alive;
    if (Except && Alive && Alive->Depth - Except->Depth < MaskBits)
      Chosen.Skipped = uint64_t(1) << (Alive->Depth - Except->Depth);
    return Chosen;
  }
  if (!Written.Unknown && Written.Known.empty())
    return Chosen;

  const WatchedVariable *Each = Alive;
  unsigned Position = 0;
  for (; Each && (Position < MaskBits || !Written.Unknown);
       Each = Each->Outer) {
    if (std::optional<Checks::Part> Part =
            Each == Except ? std::nullopt
                           : writtenPart(*Each, Written,
                                         hasEscaped(*Each, *At.getParent()))) {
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

static bool isInChain(const WatchedVariable &Watch,
                      const WatchedVariable *Chain) {
  while (Chain && Chain->Depth > Watch.Depth)
    Chain = Chain->Outer;
  return Chain == &Watch;
}

bool Checks::includes(const WatchedVariable &Watch) const {
  if (!Innermost)
    return any_of(Parts, [&](const Part &Each) { return Each.Of == &Watch; });
  unsigned Position = Innermost->Depth - Watch.Depth;
  return isInChain(Watch, Innermost) &&
         (Position >= 64 || !(Skipped >> Position & 1));
}

/// These are pruned even without `Prune`, since a needless comparison of a long
/// array would be recorded as a "perhaps".
void TracePlan::handLargeParts(PlannedStep &Each, const WatchedVariable *Alive,
                               const Regions &Written) const {
  for (const auto &[Watch, Parts] : LargeParts) {
    if (!isInChain(*Watch, Alive) || Watch == Each.Holder ||
        Watch == Each.Outdated)
      continue;
    auto MayChange = [&](const Place &Part) {
      int64_t Start = Part.Offset.Constant;
      return (Written.Unknown && hasEscaped(*Watch, *Each.At->getParent())) ||
             any_of(Written.Known, [&](const Region &Target) {
               return Target.Base == Part.Base && Target.Bytes.End > Start &&
                      Target.Bytes.Start < Start + int64_t(sizeOf(Part.Type));
             });
    };
    for (const Place &Part : ArrayRef(Parts).take_front(MostPartsBeyondCopy))
      if (MayChange(Part))
        Each.Handed.push_back({Part});
  }
}

/// Whether a reader can put the written value in its place in the root's.
static bool isFoundByPath(const Place &Target) {
  return Target.IsInRoot && Target.IsExact &&
         none_of(Target.Steps, [](const PathStep &Step) {
           return Step.By && !Step.By->Argument;
         });
}

/// For a call, or a write through a pointer.
void TracePlan::planChecks(PlannedStep &Each, const WriteEffects &Effects,
                           const Lifetimes &Alive) {
  auto *Call = dyn_cast<CallBase>(Each.At);
  Regions Written = Effects.of(*Each.At);
  const WatchedVariable *Except = nullptr;
  if (Each.Writes.size() == 1) {
    const NamedWrite &Write = Each.Writes.front();
    const Place &Target = Write.Target;
    bool OnlyWrites =
        Write.By == NamedWrite::Instruction || Write.By == NamedWrite::Atomic;
    // An element is in no variable but its container.
    if (Write.By == NamedWrite::Instruction && Target.Owner &&
        Target.IsIndirect) {
      Written = Effects.origins().of(Target.Owner);
      for (Region &Container : Written.Known)
        Container.Bytes = ByteRange();
    }
    WatchedVariable *Watch = Watches.lookup(Target.Root.Source);
    if (Watch && (Target.local() ||
                  (OnlyWrites && Target.Owner && isFoundByPath(Target)))) {
      Each.Holder = Watch;
      Watch->MayBeStale |= Target.IsIndirect;
      if (OnlyWrites || Target.Steps.empty() ||
          (Call && Effects.writesOnlyItsObject(*Call)))
        Except = Watch;
    }
  }
  for (const HandedPlace &Handed : Each.Handed)
    if (WatchedVariable *Watch = Watches.lookup(Handed.Target.local());
        Watch && Handed.replacesWatch() && !Handed.IsWrittenView) {
      Watch->MayBeStale = true;
      Except = Each.Outdated = Watch;
    }
  if (!Call || !Call->doesNotReturn()) {
    Each.OnReturn =
        chooseChecks(Alive.after(*Each.At), Written, *Each.At, Except);
    handLargeParts(Each, Alive.after(*Each.At), Written);
  }
  if (Call && !Call->doesNotThrow() && !Call->isInlineAsm())
    Each.OnThrow =
        chooseChecks(Alive.afterThrow(*Call), Written, *Call, Each.Outdated);
  ChecksKept += Each.OnReturn.size() + Each.OnThrow.size();
}

void TracePlan::planSettling() {
  for (const WatchedVariable &Watch : Watched)
    if (Watch.MayBeStale)
      for (PlannedStep &Each : Steps)
        if (Each.OnReturn.includes(Watch) || Each.OnThrow.includes(Watch))
          Each.Settled.push_back(&Watch);
}

TracePlan::TracePlan(Function &F, CalleeSummaries &Callees, ModuleIndex &Index,
                     bool Prune)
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

  if (Value *Slot = resultSlot(F))
    ReturnsUnstoredByte = hasUnstoredByte(*Slot, Variables);
  WriteEffects Effects(F, Callees);
  TailCalls =
      findSelfTailCalls(F, Variables, Effects.origins(), ReturnStatements);
  chooseWatched(Body, Effects);
  // A longjmp goes back by no edge.
  bool FollowsEdges = !Watched.empty() && !F.callsFunctionThatReturnsTwice();
  if (FollowsEdges)
    rankEscapes(Effects.origins());
  Lifetimes Alive(Watched, *Entry, Dominators);
  PlaceFinder Finder(F, Variables, Dominators, Index);
  auto Writes = findNamedWrites(Body, Finder);
  DenseMap<const Instruction *, SmallVector<const Variable *, 0>> Declared;
  for (const Variable &Local : Variables.all())
    Declared[Local.Declaration].push_back(&Local);

  for (Instruction *I : Body) {
    PlannedStep Next = {I, Declared.lookup(I)};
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
    if (Call && !isMereAnnotation(*I)) {
      CallWrites Made =
          findCallWrites(*Call, Finder, Callees, Effects.origins());
      append_range(Next.Writes, Made.Sure);
      Next.Handed = std::move(Made.Possible);
      Next.NeedsLine = Callees.of(*Call).NeedsLine;
    }
    bool IsTailCall = Call && Call->isMustTailCall();
    if (const Value *Storage = directlyWritten(*I)) {
      for (const Variable *Local : Variables.in(Storage, *I))
        if (const WatchedVariable *Watch = watchOf(*Local))
          Next.Refreshed.push_back(Watch);
    } else if ((writtenPointer(*I) || Call) && !isMereAnnotation(*I) &&
               !IsTailCall && !isa<CallBrInst>(I)) {
      planChecks(Next, Effects, Alive);
      Next.MaySwitch = Call && Callees.of(*Call).MaySwitch;
    }
    if (Call || !Next.Declared.empty() || !Next.Writes.empty() ||
        !Next.Refreshed.empty() || !Next.OnReturn.empty() ||
        !Next.Handed.empty())
      Steps.push_back(std::move(Next));
  }
  planSettling();
  if (Prune && FollowsEdges && !Coroutine)
    hoistRefreshes(*this, Effects);
  if (Coroutine)
    for (const CoroutineShape::Await &Await : Coroutine->Awaits)
      OnResume.push_back(chooseChecks(Alive.after(*Await.Save),
                                      {/*Unknown=*/true, {}}, *Await.Save));
}

} // namespace lstrace

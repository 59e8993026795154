#include "transform/UnwindPaths.h"

#include "transform/CoroutineEvents.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace lstrace {
namespace {

/// A call that may throw, and what to record when it does.
struct Thrower {
  CallBase *Site;
  const PlannedStep *Planned = nullptr;
  bool MaySwitch = false;
  bool IsSuspender = false;

  bool needsOwnPad() const {
    return IsSuspender ||
           (Planned && (!Planned->OnThrow.empty() || !Planned->Handed.empty()));
  }
};

BasicBlock *createExitPad(Function &F, bool IsC) {
  LLVMContext &Context = F.getContext();
  IRBuilder<> Builder(BasicBlock::Create(Context, "lstrace.unwind", &F));
  // C's personality in C++ would keep the function from being inlined.
  if (!F.hasPersonalityFn())
    F.setPersonalityFn(cast<Constant>(
        F.getParent()
            ->getOrInsertFunction(
                IsC ? "__gcc_personality_v0" : "__gxx_personality_v0",
                FunctionType::get(Builder.getInt32Ty(), /*isVarArg=*/true))
            .getCallee()));
  DISubprogram *Info = F.getSubprogram();
  Builder.SetCurrentDebugLocation(
      DILocation::get(Context, Info->getLine(), 0, Info));
  Builder.CreateResume(Builder.CreateLandingPad(
      StructType::get(Builder.getPtrTy(), Builder.getInt32Ty()), 0));
  return Builder.GetInsertBlock();
}

/// Puts new pads in front of one: each thrower that has something of its own to
/// record gets one, and the rest share one.
void splitPad(Tracker &Call, WatchProbes &Watches, Snapshots &Handed,
              BasicBlock &Old, ArrayRef<Thrower> Throwers) {
  LandingPadInst *Original = Old.getLandingPadInst();
  bool HasPhis = isa<PHINode>(Old.front());
  PHINode *Exception = PHINode::Create(Original->getType(), 2);
  auto Create = [&](const Thrower &For, bool Lands) {
    auto *Pad = BasicBlock::Create(Old.getContext(), "lstrace.pad",
                                   Old.getParent(), &Old);
    Instruction *Landing = Original->clone();
    Landing->insertInto(Pad, Pad->end());
    Instruction *Onwards = BranchInst::Create(&Old, Pad);
    Exception->addIncoming(Landing, Pad);
    Old.replacePhiUsesWith(For.Site->getParent(), Pad);
    Call.moveTo(Onwards, *For.Site);
    // Frames with no pads of their own may have been left on the way.
    if (For.IsSuspender)
      logResume(Call);
    else if (Lands)
      Call.log(MarkerEvent::Land);
    return std::pair(Pad, Onwards);
  };

  BasicBlock *Shared = nullptr;
  SmallVector<std::pair<const Thrower *, Instruction *>> WithChecks;
  for (const Thrower &Each : Throwers) {
    BasicBlock *Pad = Shared;
    if (HasPhis || Each.needsOwnPad()) {
      auto [Own, Onwards] = Create(Each, Each.MaySwitch);
      Pad = Own;
      if (Each.Planned)
        WithChecks.emplace_back(&Each, Onwards);
    } else if (!Shared) {
      Pad = Shared =
          Create(Each,
                 any_of(Throwers, [](const Thrower &T) { return T.MaySwitch; }))
              .first;
    }
    cast<InvokeInst>(Each.Site)->setUnwindDest(Pad);
  }
  Exception->insertInto(&Old, Old.begin());
  Original->replaceAllUsesWith(Exception);
  Original->eraseFromParent();
  // These may split the pads, which needs the phis in their places.
  for (auto [Each, Onwards] : WithChecks) {
    Call.moveTo(Onwards, *Each->Site);
    Handed.compare(*Each->Planned);
    Watches.check(Each->Planned->OnThrow, Each->Site);
  }
}

/// Has each pad leave the line of the call that threw in `Slot`.
void noteThrowingLines(Tracker &Call, Value *Slot) {
  IRBuilder<> &Builder = Call.Builder;
  for (BasicBlock &Pad : Call.F) {
    if (!Pad.isLandingPad())
      continue;
    PHINode *Line = PHINode::Create(Builder.getInt32Ty(), 2, "", Pad.begin());
    for (BasicBlock *From : predecessors(&Pad)) {
      Call.moveTo(From->getTerminator());
      Line->addIncoming(
          Builder.getInt32(Builder.getCurrentDebugLocation().getLine()), From);
    }
    Call.moveTo(&*Pad.getFirstInsertionPt());
    unsanitized(Builder.CreateStore(Line, Slot));
  }
}

void logUnwind(Tracker &Call, Value *Exception, Value *LineSlot) {
  IRBuilder<> &Builder = Call.Builder;
  format::Site Event = Call.site(format::EventKind::Unwind);
  Event.Flags = format::SiteHasLine;
  Operands Thrown =
      Call.exception(Exception, format::ExceptionSource::Unwinding);
  Thrown.Values.push_back(
      unsanitized(Builder.CreateLoad(Builder.getInt32Ty(), LineSlot)));
  Call.log(MarkerEvent::Unwind, Event, Thrown);
}

} // namespace

void addUnwindPaths(Tracker &Call, WatchProbes &Watches, Snapshots &Handed,
                    const TracePlan &Plan) {
  Function &F = Call.F;
  DenseMap<const Instruction *, Thrower> Planned;
  BasicBlock *ExitPad = nullptr;
  // Backwards, since splitting a block moves all that follows.
  for (const PlannedStep &Each : reverse(Plan.Steps)) {
    auto *Site = dyn_cast<CallBase>(Each.At);
    auto *Plain = dyn_cast<CallInst>(Each.At);
    if (Plain && !Plain->doesNotThrow() && !F.doesNotThrow() &&
        !Plan.Coroutine && !Plain->isMustTailCall() && !Plain->isInlineAsm() &&
        !isa<IntrinsicInst>(Plain)) {
      if (!ExitPad)
        ExitPad = createExitPad(F, Call.Symbols.isC());
      BasicBlock *Before = Plain->getParent();
      changeToInvokeAndSplitBasicBlock(Plain, ExitPad);
      Site = cast<InvokeInst>(Before->getTerminator());
    }
    if (isa_and_nonnull<InvokeInst>(Site))
      Planned[Site] = {Site, &Each, Each.MaySwitch};
  }
  if (Plan.Coroutine)
    for (const CoroutineShape::Await &Await : Plan.Coroutine->Awaits)
      Planned[Await.Suspender] = {Await.Suspender, nullptr, false,
                                  /*IsSuspender=*/true};

  MapVector<BasicBlock *, SmallVector<Thrower, 2>> ByPad;
  SmallVector<Instruction *> Exits;
  for (BasicBlock &Block : F) {
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      ByPad[Invoke->getUnwindDest()].push_back(
          Planned.try_emplace(Invoke, Thrower{Invoke}).first->second);
    if (isa<ResumeInst>(Block.getTerminator()) && !Plan.Coroutine)
      Exits.push_back(Block.getTerminator());
  }
  ArrayRef<CallBase *> Handlers;
  if (Plan.Coroutine)
    Handlers = Plan.Coroutine->ImplicitHandlers;
  Value *LineSlot = Exits.empty() && Handlers.empty()
                        ? nullptr
                        : Call.allocate(sizeof(uint32_t), "lstrace.line");
  for (Instruction *Exit : Exits) {
    Call.moveTo(Exit);
    logUnwind(Call, Call.Builder.CreateExtractValue(Exit->getOperand(0), 0),
              LineSlot);
  }
  for (auto &[Pad, Throwers] : ByPad) {
    // The unwinder would pass over a pad none of whose handlers match.
    if (!Exits.empty())
      Pad->getLandingPadInst()->setCleanup(true);
    if (any_of(Throwers,
               [](const Thrower &T) { return T.MaySwitch || T.needsOwnPad(); }))
      splitPad(Call, Watches, Handed, *Pad, Throwers);
  }
  for (CallBase *Handler : Handlers) {
    Call.moveTo(Handler);
    Call.whileRunning([&] {
      logUnwind(Call, Handler->getArgOperand(0), LineSlot);
      markStopped(Call);
    });
  }
  if (LineSlot)
    noteThrowingLines(Call, LineSlot);
}

} // namespace lstrace

#include "transform/CoroutineEvents.h"

#include "transform/ValueOperands.h"
#include "types/DebugTypes.h"

using namespace llvm;
using lstrace::format::CoroutineTracker;
using lstrace::format::EventKind;

namespace lstrace {

// The tracker is used on both sides of a suspension, so it lives in the frame.
static Value *loadField(Tracker &Call, size_t Offset) {
  return unsanitized(Call.Builder.CreateLoad(
      Call.Builder.getInt64Ty(), Call.offsetBy(Call.Slot, int64_t(Offset))));
}

static Value *storeField(Tracker &Call, size_t Offset, Value *Word) {
  unsanitized(Call.Builder.CreateStore(
      Word, Call.offsetBy(Call.Slot, int64_t(Offset))));
  return Word;
}

void markStopped(Tracker &Call) {
  storeField(Call, offsetof(CoroutineTracker, Running.Call),
             Call.Builder.getInt64(0));
}

void Tracker::whileRunning(function_ref<void()> Emit) {
  if (!F.isPresplitCoroutine())
    return Emit();
  when(Builder.CreateIsNotNull(
           loadField(*this, offsetof(CoroutineTracker, Running.Call))),
       Emit);
}

Value *beginCoroutine(Tracker &Call) {
  Value *Instance = emitHook(Call.Builder, LSTRACE_DECLARED(new_instance));
  storeField(Call, offsetof(CoroutineTracker, Instance), Instance);
  storeField(Call, offsetof(CoroutineTracker, Hop), Call.Builder.getInt64(0));
  return Instance;
}

static Operands nextHop(Tracker &Call) {
  constexpr size_t Hop = offsetof(CoroutineTracker, Hop);
  return {ValueForm::None,
          {loadField(Call, offsetof(CoroutineTracker, Instance)),
           storeField(Call, Hop,
                      Call.Builder.CreateAdd(loadField(Call, Hop),
                                             Call.Builder.getInt64(1)))}};
}

void logResume(Tracker &Call) {
  Call.log(MarkerEvent::Resume, Call.site(EventKind::Resume), nextHop(Call));
}

static void leave(Tracker &Call, MarkerEvent Event, EventKind Kind) {
  Call.log(Event, Call.site(Kind));
  markStopped(Call);
}

/// Moves to a new block on the edge to one of a branch's successors.
static void moveToEdge(Tracker &Call, Instruction &Branch, BasicBlock *To,
                       const Instruction &Source) {
  auto *Edge =
      BasicBlock::Create(To->getContext(), "lstrace.edge", To->getParent(), To);
  Instruction *Onwards = BranchInst::Create(To, Edge);
  To->replacePhiUsesWith(Branch.getParent(), Edge);
  Branch.replaceSuccessorWith(To, Edge);
  Call.moveTo(Onwards, Source);
}

/// The value of a `co_return`, from the arguments of return_value().
static Operands resultOf(Tracker &Call, CallBase &Return, const DIType *Type,
                         format::Site &Event) {
  const DIType *Shown = isReference(Type) ? pointeeOf(Type) : Type;
  Event.Type = Call.Symbols.type(Shown);
  Value *First = Return.getArgOperand(1);
  const DICompositeType *Record = asRecord(Type);
  if (isReference(Type) || Return.isByValArgument(1) ||
      (Record && First->getType()->isPointerTy() &&
       (Record->isTypePassByReference() || sizeOf(Type) > 16)))
    return fromMemory(Call, {First, Shown, /*IsSure=*/false, isReference(Type)},
                      Event);
  if (Return.arg_size() > 2) {
    // A small struct comes in two registers, of eight bytes each.
    Value *Joined = Call.allocate(16, "lstrace.result");
    unsanitized(Call.Builder.CreateStore(First, Joined));
    unsanitized(Call.Builder.CreateStore(Return.getArgOperand(2),
                                         Call.offsetBy(Joined, 8)));
    return fromMemory(Call, {Joined, Type, /*IsSure=*/true}, Event);
  }
  return fromRegister(Call, First, Type, Event);
}

/// Before the call, which may move from its argument.
static void logResult(Tracker &Call, CallBase &Return) {
  const Callee &Called = Call.Index.calleeOf(*Return.getCalledFunction());
  if (!Called.HasThis || !StringRef(Called.Name).starts_with("return_v"))
    return;
  Call.moveTo(&Return);
  format::Site Event = Call.site(EventKind::Result);
  const DIType *Type =
      Return.arg_size() > 1 ? Called.parameterType(Return, 1) : nullptr;
  Operands Shown = Type ? resultOf(Call, Return, Type, Event) : Operands();
  Call.log(MarkerEvent::Result, Event, Shown);
}

void addCoroutineEvents(Tracker &Call, WatchProbes &Watches,
                        const TracePlan &Plan) {
  const CoroutineShape &Shape = *Plan.Coroutine;
  // Copying a parameter may throw, before the entry.
  Call.moveTo(Shape.Begin->getNextNode(), *Shape.Begin);
  markStopped(Call);

  for (auto [Await, Changes] : zip_equal(Shape.Awaits, Plan.OnResume)) {
    Call.moveTo(Await.Save);
    for (const WatchedVariable &Watch : Plan.Watched)
      if (Watch.MayBeStale && Changes.includes(Watch))
        Watches.settle(Watch);
    leave(Call, MarkerEvent::Suspend, EventKind::Suspend);
    auto Successor = [&](uint8_t Outcome) {
      return Await.Outcome->findCaseValue(Call.Builder.getInt8(Outcome))
          ->getCaseSuccessor();
    };
    auto ResumeOn = [&](Instruction &Branch, BasicBlock *To) {
      moveToEdge(Call, Branch, To, *Await.Save);
      logResume(Call);
      Watches.check(Changes, nullptr);
    };
    ResumeOn(*Await.Outcome, Successor(0));
    if (Await.Decision)
      ResumeOn(*Await.Decision, Await.Decision->getSuccessor(1));
    moveToEdge(Call, *Await.Outcome, Successor(1), *Await.Save);
    Call.log(MarkerEvent::Destroy, Call.site(EventKind::Destroy),
             nextHop(Call));
  }

  for (CallBase *Return : Shape.Returns)
    logResult(Call, *Return);
  auto LeaveIfRunning = [&](Instruction *Before, MarkerEvent Event,
                            EventKind Kind) {
    Call.moveTo(Before);
    Call.whileRunning([&] { leave(Call, Event, Kind); });
  };
  if (Shape.Final)
    LeaveIfRunning(Shape.Final, MarkerEvent::Return, EventKind::Return);
  // An exception from before the initial await is not caught in the coroutine.
  for (Instruction *Free : Shape.Frees)
    LeaveIfRunning(Free, MarkerEvent::Unwind, EventKind::Unwind);
}

} // namespace lstrace

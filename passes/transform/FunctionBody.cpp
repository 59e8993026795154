#include "transform/FunctionBody.h"

#include "CalleeName.h"
#include "format/FlowHooks.h"
#include "transform/BranchEvents.h"
#include "transform/CallEvents.h"
#include "transform/CoroutineEvents.h"
#include "transform/LineEvents.h"
#include "transform/TailLoops.h"
#include "transform/UnwindPaths.h"
#include "transform/ValueProbes.h"
#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using lstrace::format::EventKind;
using lstrace::format::ExceptionSource;
using lstrace::format::Site;

namespace lstrace {

static void logEntry(Tracker &Call, WatchProbes &Watches,
                     const TracePlan &Plan) {
  DISubprogram *Info = Call.F.getSubprogram();
  Call.moveTo(Plan.Entry);
  Call.Builder.SetCurrentDebugLocation(
      DILocation::get(Info->getContext(), Info->getLine(), 0, Info));
  Site Event = Call.site(EventKind::Enter);
  MarkerEvent Kind = Plan.Coroutine    ? MarkerEvent::StateMachineEntry
                     : isLambda(*Info) ? MarkerEvent::LambdaEntry
                                       : MarkerEvent::FunctionEntry;
  Operands Fields;
  if (Plan.Coroutine)
    Fields.Values.push_back(beginCoroutine(Call));
  for (const Variable &Local : Plan.Variables.all())
    if (Local.isThis() && Local.isParameter() && !isLambda(*Info)) {
      Event.Flags |= format::SiteHasAddress;
      Event.Type = Call.Symbols.type(stripped(pointeeOf(Local.type())));
      Fields.Values.push_back(unsanitized(
          Call.Builder.CreateLoad(Call.Builder.getPtrTy(), Local.Storage)));
    }
  Call.log(Kind, Event, Fields);
  for (const Variable &Local : Plan.Variables.all())
    if (Local.isParameter() && !Local.isThis())
      logParameter(Call, Local);
  for (const Variable &Local : Plan.Variables.all())
    if (!Local.Declaration && !Local.isVariableArray())
      Watches.declare(Local);
}

static void logThrow(Tracker &Call, CallBase &Throw) {
  Site Event = Call.site(EventKind::Throw);
  if (Throw.arg_empty()) {
    CallInst *Globals =
        Call.Builder.CreateCall(Call.F.getParent()->getOrInsertFunction(
            "__cxa_get_globals", Call.Builder.getPtrTy()));
    unsanitized(Globals)->setDoesNotThrow();
    Call.log(MarkerEvent::Throw, Event,
             Call.exception(Globals, ExceptionSource::Handled));
    return;
  }
  StringRef TypeInfo = Throw.getArgOperand(1)->getName();
  std::string Demangled = demangle(TypeInfo);
  if (StringRef Type = Demangled; Type.consume_front("typeinfo for "))
    Event.Detail = Call.Symbols.string(Type);
  // A built-in type is mangled as one letter, and has no message.
  bool IsClass = TypeInfo.size() > strlen("_ZTIi") && TypeInfo[4] != 'P';
  Call.log(MarkerEvent::Throw, Event,
           IsClass
               ? Call.exception(Throw.getArgOperand(0), ExceptionSource::Object)
               : Operands());
}

static void beforeCall(Tracker &Call, CallBase &Site) {
  StringRef Callee = calleeName(Site);
  if (Callee == "__cxa_throw" || Callee == "__cxa_rethrow")
    logThrow(Call, Site);
  else if (Callee == "_Fork")
    emitHook(Call.Builder, LSTRACE_DECLARED(before_fork));
}

static void afterCall(Tracker &Call, const TracePlan &Plan,
                      const PlannedStep &Made) {
  auto &Site = *cast<CallBase>(Made.At);
  StringRef Callee = calleeName(Site);
  if (Callee == "__cxa_begin_catch") {
    if (!Plan.Coroutine ||
        !is_contained(Plan.Coroutine->ImplicitHandlers, &Site))
      Call.log(
          MarkerEvent::Catch, Call.site(EventKind::Catch),
          Call.exception(Site.getArgOperand(0), ExceptionSource::Unwinding));
  } else if (Callee == "_Fork") {
    emitHook(Call.Builder, LSTRACE_DECLARED(after_fork));
  } else if (Callee == "vfork") {
    emitHook(Call.Builder, LSTRACE_DECLARED(after_vfork), Call.Slot);
  } else if (Callee.contains("setjmp") &&
             (Site.hasFnAttr(Attribute::ReturnsTwice) ||
              Site.getIntrinsicID())) {
    emitHook(Call.Builder, LSTRACE_DECLARED(after_setjmp), Call.Slot);
  } else if (Made.MaySwitch) {
    Call.log(MarkerEvent::Switch);
  }
}

Instruction *pointAfter(Instruction &I) {
  auto *Site = dyn_cast<CallBase>(&I);
  if (Site && (Site->doesNotReturn() || Site->isMustTailCall()))
    return nullptr;
  auto *Invoke = dyn_cast<InvokeInst>(&I);
  if (!Invoke)
    return I.getNextNode();
  BasicBlock *Next = Invoke->getNormalDest();
  if (!Next->getSinglePredecessor())
    Next = SplitEdge(Invoke->getParent(), Next);
  return &*Next->getFirstInsertionPt();
}

/// Clang initializes a handler's variable at the end of the `try` block.
static void moveToDeclaration(Tracker &Call, const Variable *Local) {
  DebugLoc At = Call.Builder.getCurrentDebugLocation();
  if (Local && At->getFile() == Local->Info->getFile() &&
      At.getLine() < Local->Info->getLine())
    Call.Builder.SetCurrentDebugLocation(DILocation::get(
        Call.F.getContext(), Local->Info->getLine(), 0, At->getScope()));
}

/// Goes before and after an atomic write, such as `hits.fetch_add(1)`, with its
/// event.
static void expectAtomicStep(Tracker &Call, const PlannedStep &Each,
                             bool IsExpected) {
  if (Call.NotesFlow && any_of(Each.Writes, [&](const NamedWrite &Write) {
        return Write.By == NamedWrite::Atomic || Each.At->isAtomic();
      }))
    emitHook(Call.Builder, LSTRACE_DECLARED(flow_expect_atomic_step),
             Call.Builder.getInt32(IsExpected));
}

static void carryOut(Tracker &Call, WatchProbes &Watches, Snapshots &Handed,
                     const TracePlan &Plan, const PlannedStep &Each) {
  Instruction &At = *Each.At;
  Call.moveTo(&At);
  for (const Variable *Local : Each.Declared)
    Watches.declare(*Local);
  for (const WatchedVariable *Watch : Each.Settled)
    Watches.settle(*Watch);
  if (Each.Outdated)
    Watches.markStale(*Each.Outdated);
  Handed.take(Each);
  auto *Site = dyn_cast<CallBase>(&At);
  if (Site)
    beforeCall(Call, *Site);

  Instruction *Next = pointAfter(At);
  if (!Next)
    return;
  expectAtomicStep(Call, Each, true);
  Call.moveTo(Next, At);
  if (Site)
    afterCall(Call, Plan, Each);
  for (const NamedWrite &Write : Each.Writes) {
    Call.moveTo(Next, *Write.First);
    moveToDeclaration(Call, Write.Target.local());
    if (Each.AliasTargets && Write.bindsReference())
      Watches.logAlias(*Write.Target.local(), At.getOperand(0),
                       *Each.AliasTargets);
    logWrite(Call, Write, At);
  }
  expectAtomicStep(Call, Each, false);
  for (const WatchedVariable *Watch : Each.Refreshed)
    Watches.refresh(*Watch, At);
  if (Each.Holder)
    Watches.noteWrite(*Each.Holder, Each.Writes.front().Target);
  Handed.compare(Each);
  Watches.check(Each.OnReturn, &At);
}

/// Has each return statement leave its line in a slot, unless the function has
/// only one way to end.
static Value *noteReturnLines(Tracker &Call, const TracePlan &Plan) {
  bool MayRunOffEnd =
      Call.F.getReturnType()->isVoidTy() && !Call.F.hasStructRetAttr();
  if (Plan.ReturnStatements.size() + MayRunOffEnd < 2)
    return nullptr;
  Value *Slot = Call.allocate(sizeof(uint32_t), "lstrace.line");
  auto NoteBefore = [&](Instruction *Next, unsigned Line) {
    Call.moveTo(Next);
    unsanitized(Call.Builder.CreateStore(Call.Builder.getInt32(Line), Slot));
  };
  NoteBefore(Plan.Entry, 0);
  for (Instruction *Write : Plan.ReturnStatements)
    NoteBefore(Write, Write->getDebugLoc().getLine());
  return Slot;
}

static void logReturns(Tracker &Call, const TracePlan &Plan, Value *LineSlot) {
  IRBuilder<> &Builder = Call.Builder;
  for (BasicBlock &Block : Call.F) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return)
      continue;
    if (CallInst *Tail = Block.getTerminatingMustTailCall()) {
      Call.moveTo(Tail);
      Call.log(MarkerEvent::Return, Call.site(EventKind::Return));
    } else {
      Call.moveTo(Return, !LineSlot && !Plan.ReturnStatements.empty()
                              ? *Plan.ReturnStatements.front()
                              : *Return);
      if (Plan.ReturnStatements.empty())
        if (DebugLoc Statement = placeOfSoleReturn(*Return))
          Builder.SetCurrentDebugLocation(Statement);
      Value *Line = nullptr;
      if (LineSlot) {
        Line = unsanitized(Builder.CreateLoad(Builder.getInt32Ty(), LineSlot));
        // The function may have run off its end.
        Line = Builder.CreateSelect(
            Builder.CreateIsNull(Line),
            Builder.getInt32(Builder.getCurrentDebugLocation().getLine()),
            Line);
      }
      logReturn(Call, *Return, Line, Plan.ReturnsUnstoredByte);
    }
  }
}

void instrumentBody(const TracePlan &Plan, SymbolTable &Symbols,
                    ModuleIndex &Index, bool NotesFlow, bool IsAnnotated) {
  std::optional<FlowPlan> Flow;
  if (NotesFlow)
    Flow.emplace(Plan, Index);
  Tracker Call(Plan.F, Symbols, Index, NotesFlow);
  Call.ShowsPointees = NotesFlow || IsAnnotated;
  Snapshots Handed(Call);
  WatchProbes Watches(Call, Plan);
  logEntry(Call, Watches, Plan);
  for (const TracePlan::LateRefresh &Late : Plan.AfterLoops) {
    Call.moveTo(&*Late.Exit->getFirstInsertionPt());
    Watches.refresh(Late);
  }
  Value *ReturnLine = noteReturnLines(Call, Plan);
  for (const PlannedStep &Each : Plan.Steps)
    carryOut(Call, Watches, Handed, Plan, Each);
  if (Plan.Coroutine)
    addCoroutineEvents(Call, Watches, Plan);
  else
    logReturns(Call, Plan, ReturnLine);
  if (Flow)
    addCallEvents(Call, Plan, *Flow);
  else
    addLineEvents(Call, Plan);
  addUnwindPaths(Call, Watches, Handed, Plan);
  if (Flow) {
    addBranchEvents(Call, Flow->Tests);
    Symbols.setLines(Call.id(), std::move(Flow->Lines));
  }
  loopTailCalls(Call, Plan.TailCalls);
}

} // namespace lstrace

#include "lowering/MarkerLowering.h"

#include "captures/Layouts.h"
#include "format/TableCodec.h"
#include "format/WatchHooks.h"
#include "lowering/Captures.h"
#include "lowering/ClockReads.h"
#include "lowering/InlinePolicy.h"
#include "lowering/Machine.h"
#include "lowering/NodeLowering.h"
#include "lowering/RunSinking.h"
#include "lowering/ThreadOrder.h"
#include "lowering/Unrolling.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "lstrace"

using namespace llvm;

STATISTIC(NumMarkers, "Markers that were lowered");
STATISTIC(NumRuns, "Records that they share");
STATISTIC(NumInlineRuns, "Records that are appended in line");

namespace lstrace {
namespace {

/// Puts narrow values two to a register until there are enough registers. That
/// leaves their bytes in order.
void packInto(size_t Registers, SmallVectorImpl<Value *> &Values,
              IRBuilderBase &Builder) {
  size_t Wide =
      count_if(Values, [](Value *V) { return V->getType()->isIntegerTy(64); });
  for (; Values.size() > Registers; ++Wide) {
    auto Half = [&](size_t Index) {
      return Builder.CreateZExt(Values[Index], Builder.getInt64Ty());
    };
    Value *High = Builder.CreateShl(Half(Wide + 1), 32);
    Values[Wide] = Builder.CreateOr(High, Half(Wide));
    Values.erase(Values.begin() + Wide + 1);
  }
}

/// The cell of a run that has to read the clock if there are other threads.
Value *orderedCell(IRBuilderBase &Builder, RunTable &Table,
                   const format::Run &Described, uint8_t Role) {
  Constant *Untimed = Table.add(Described, Timing::Never, Role).Cell;
  Constant *Timed = Table.add(Described, Timing::WithClockCalls, Role).Cell;
  return Builder.CreateSelect(ThreadOrder::emitHasThreads(Builder), Timed,
                              Untimed);
}

void emitRun(const PlannedRun &Run, RunTable &Table, bool IsInline,
             bool IsUnordered) {
  Instruction *Last = Run.last();
  IRBuilder<> Builder(Last);
  RunPlace Place = Table.add(Run.describe(), Run.Timed, Run.role());
  SmallVector<Value *> Values;
  auto Add = [&](Value *V, Type *Width) {
    if (V->getType()->isPointerTy())
      V = Builder.CreatePtrToInt(V, Width);
    // MemorySanitizer takes a frozen value for an initialized one.
    Values.push_back(Builder.CreateZExt(Builder.CreateFreeze(V), Width));
  };
  for (const Operand &Held : Run.Values.Wide)
    Add(Held.Source, Builder.getInt64Ty());
  for (const Operand &Held : Run.Values.Narrow)
    Add(Held.Source, Builder.getInt32Ty());

  auto CallHook = [&](Value *Cell) {
    SmallVector<Value *> Packed = Values;
    packInto(format::maxRunValues(Run.Kind), Packed, Builder);
    emitRunHook(Builder, Run.hookKind(), Run.Tracker, Cell, Packed);
  };
  if (IsUnordered && !IsInline)
    return CallHook(orderedCell(Builder, Table, Run.describe(), Run.role()));
  if (IsUnordered) {
    // Only the hook can read the clock.
    Instruction *WithThreads, *Alone;
    SplitBlockAndInsertIfThenElse(ThreadOrder::emitHasThreads(Builder), Last,
                                  &WithThreads, &Alone);
    Builder.SetInsertPoint(WithThreads);
    CallHook(
        Table.add(Run.describe(), Timing::WithClockCalls, Run.role()).Cell);
    Builder.SetInsertPoint(Alone);
  }
  if (IsInline) {
    const Machine &Target = Machine::of(*Last->getModule());
    packInto(Target.maxInlineValues(Run.Kind), Values, Builder);
    Value *Failed = Target
                        .emitInlineAppend(Builder,
                                          {Run.Kind, Run.size(), Run.Tracker,
                                           Run.Timed == Timing::WhenDue},
                                          Place, Values)
                        .Failed;
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        Failed, Builder.GetInsertPoint(), /*Unreachable=*/false,
        MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
  }
  CallHook(Place.Cell);
}

void emitOwnHook(const Marker &Each, CallLinking &Links, RunTable &Table,
                 bool IsUnordered) {
  IRBuilder<> Builder(Each.Call);
  bool IsLinked = Links.isLinked(Each.tracker());
  if (!Each.kind()) {
    if (IsLinked)
      emitKeepingHook(Builder,
                      Each.Event == MarkerEvent::Switch
                          ? LSTRACE_DECLARED(switch_to)
                          : LSTRACE_DECLARED(land_in),
                      Each.tracker());
    return;
  }
  // The runtime appends these with record_1_1.
  using format::FieldEncoding;
  bool IsAlias = Each.Event == MarkerEvent::Alias;
  format::RunEvent Event = {
      uint32_t(cast<ConstantInt>(Each.site())->getZExtValue()),
      (IsLinked ? format::EventIsLinked : 0U) |
          (IsAlias ? 0U : format::EventIsCaptured),
      {{FieldEncoding::Word64, 4}, {FieldEncoding::Unsigned32, 12}}};
  uint8_t Role =
      IsLinked ? format::RunWritesBefore | format::RunNamesVariable : 0;
  SmallVector<Value *> Arguments = {
      IsUnordered ? orderedCell(Builder, Table, {16, {Event}}, Role)
                  : Table.add({16, {Event}}, Timing::Never, Role).Cell};
  append_range(Arguments, Each.operands());
  if (Each.Event == MarkerEvent::Change)
    emitHook(Builder, LSTRACE_DECLARED(check), ArrayRef(Arguments).drop_back());
  else
    emitHook(Builder,
             IsAlias ? LSTRACE_DECLARED(alias) : LSTRACE_DECLARED(check_all),
             Arguments);
}

SmallVector<Marker> markersOf(Function &F) {
  SmallVector<Marker> Markers;
  for (Instruction &I : instructions(F))
    if (std::optional<Marker> Found = Marker::of(I))
      Markers.push_back(*Found);
  return Markers;
}

/// Leaves a ScalarChange only where its bits differ.
void guardScalarChange(const Marker &Change) {
  IRBuilder<> Builder(Change.Call);
  Value *Now = Change.operand(2), *Before = Change.operand(3);
  Value *Differs =
      Now == Before ? Builder.getFalse() : Builder.CreateICmpNE(Now, Before);
  if (Differs == Builder.getFalse()) {
    Change.Call->eraseFromParent();
  } else if (Differs != Builder.getTrue()) {
    Instruction *End =
        SplitBlockAndInsertIfThen(Differs, Change.Call, /*Unreachable=*/false);
    Change.Call->moveBefore(*End->getParent(), End->getIterator());
  }
}

/// Leaves a store where the runtime has found a change, and has captured it.
void guardPlaceChange(const Marker &Change) {
  IRBuilder<> Builder(Change.Call);
  Value *Differs = Builder.CreateIsNotNull(
      emitHook(Builder, LSTRACE_DECLARED(capture_change), Change.operand(0)));
  Builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(Differs, Change.Call, /*Unreachable=*/false));
  emitMarkerLike(Builder, Change, MarkerEvent::LocalStore, ValueForm::Appended,
                 ArrayRef<Value *>(Change.operands()).drop_front());
  Change.Call->eraseFromParent();
}

bool mayGrow(const Function &F) {
  return !F.hasOptNone() && !F.hasOptSize() &&
         !F.hasFnAttribute(Attribute::Cold) && !F.isPresplitCoroutine();
}

/// Rearranges the function so that its runs are long, and plans them.
std::vector<PlannedRun> planRuns(Function &F, FunctionAnalysisManager &Analyses,
                                 CallLinking &Links) {
  if (mayGrow(F)) {
    unrollTracedLoops(F, Analyses, Links);
    sinkRuns(F, Links, RunPlanner(F, Links));
  }
  RunPlanner Planner(F, Links);
  std::vector<PlannedRun> Runs;
  for (BasicBlock &Block : F)
    Planner.plan(Block, Runs);
  for (const PlannedRun &Run : Runs)
    for (Instruction *End : Run.TrackerEnds)
      if (End->comesBefore(Run.last()))
        End->moveAfter(Run.last());
  return Runs;
}

void lowerFunction(Function &F, FunctionAnalysisManager &Analyses,
                   const ClockReads &Clock, const ThreadOrder &Order,
                   RunTable &Table) {
  SmallVector<Marker> Markers = markersOf(F);
  if (Markers.empty())
    return lowerNodes(F, {}, mayGrow(F), Table);

  // Whether a call is linked is decided once, before any marker moves.
  CallLinking Links;
  for (const Marker &Each : Markers)
    Links.isLinked(Each.tracker());
  // Backwards, since splitting a block moves all that follows.
  for (const Marker &Each : reverse(Markers))
    if (Each.Event == MarkerEvent::ScalarChange)
      guardScalarChange(Each);
    else if (Each.Event == MarkerEvent::PlaceChange)
      guardPlaceChange(Each);
  Analyses.invalidate(F, PreservedAnalyses::none());
  std::vector<PlannedRun> Runs = planRuns(F, Analyses, Links);
  Markers = markersOf(F);
  std::vector<ClockReads::Note> Notes = Clock.plan(F, Runs);
  DenseSet<const Instruction *> Unordered = Order.findUnordered(F, Runs);
  DenseSet<const PlannedRun *> Inline = chooseInlineRuns(F, Runs, Unordered);
  emitCaptures(F);
  for (auto [Next, What] : Notes) {
    IRBuilder<> Builder(Next);
    Machine::of(*F.getParent()).emitClockNote(Builder, What);
  }
  lowerNodes(F, Runs, mayGrow(F), Table);
  NumMarkers += Markers.size();
  NumRuns += Runs.size();
  NumInlineRuns += Inline.size();
  LLVM_DEBUG(dbgs() << "lstrace: lowering " << F.getName() << ": "
                    << Markers.size() << " markers in " << Runs.size()
                    << " records, " << Inline.size() << " in line\n");

  for (const Marker &Each : Markers)
    if (Each.has(HasOwnHook))
      emitOwnHook(Each, Links, Table, Unordered.contains(Each.Call));
  // Backwards again, for the runs in line.
  for (const PlannedRun &Run : reverse(Runs))
    emitRun(Run, Table, Inline.contains(&Run), Unordered.contains(Run.last()));

  SmallVector<WeakTrackingVH> MaybeDead;
  for (const Marker &Each : Markers) {
    copy_if(Each.Call->operand_values(), std::back_inserter(MaybeDead),
            IsaPred<Instruction>);
    Each.Call->eraseFromParent();
  }
  // An unlinked call's tracker is left with its lifetime markers alone.
  for (Instruction &I : instructions(F))
    if (I.isLifetimeStartOrEnd())
      MaybeDead.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
}

} // namespace

PreservedAnalyses MarkerLoweringPass::run(Module &M,
                                          ModuleAnalysisManager &Analyses) {
  NamedMDNode *Symbols = M.getNamedMetadata(SymbolsMetadata);
  bool HasSymbols = Symbols && Symbols->getNumOperands();
  // Flow has nodes and hooks even where nothing is selected.
  if (!HasSymbols && none_of(M, [](const Function &F) {
        return F.getName().starts_with(LSTRACE_HOOK_PREFIX);
      }))
    return PreservedAnalyses::all();
  RunTable Table(M);
  ClockReads Clock(M);
  ThreadOrder Order(M);
  FunctionAnalysisManager &FunctionAnalyses =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    lowerFunction(F, FunctionAnalyses, Clock, Order, Table);
  if (HasSymbols) {
    Table.finish(
        cast<MDString>(Symbols->getOperand(0)->getOperand(0))->getString());
    Symbols->clearOperands();
  } else {
    format::Symbols Empty;
    Empty.Strings.emplace_back();
    Empty.Types.emplace_back();
    std::string None;
    format::encode(Empty, None);
    Table.finish(None);
  }
  compileDescriptions(M);
  bindHooksEagerly(M);
  return PreservedAnalyses::none();
}

} // namespace lstrace

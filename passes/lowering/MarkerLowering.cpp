#include "lowering/MarkerLowering.h"

#include "lowering/InlineAppend.h"
#include "lowering/InlinePolicy.h"
#include "lowering/RunSinking.h"
#include "lowering/Unrolling.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {
namespace {

/// Calls a hook that keeps every register but r11 and those of its result.
void emitKeepingHook(IRBuilderBase &Builder, const Twine &Name,
                     ArrayRef<Value *> Arguments, Type *Result) {
  CallInst *Call = emitHook(Builder, Name, Arguments, Result);
  Call->setCallingConv(CallingConv::PreserveAll);
  Call->getCalledFunction()->setCallingConv(CallingConv::PreserveAll);
  Call->getCalledFunction()->setMemoryEffects(
      MemoryEffects::inaccessibleOrArgMemOnly());
}

void emitCapture(const Marker &Captured) {
  IRBuilder<> Builder(Captured.Call);
  if (Captured.Form == ValueForm::TypeName)
    emitHook(Builder, "capture_type_name", Captured.operand(0));
  else
    emitHook(Builder,
             Captured.Form == ValueForm::Memory ? "capture" : "capture_unsure",
             {Captured.operand(0), Captured.operand(1), Captured.operand(2)});
}

/// Puts narrow values two to a register until there are enough registers. That
/// leaves their bytes in order. Returns how many values are wide.
size_t packInto(size_t Registers, SmallVectorImpl<Value *> &Values,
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
  return Wide;
}

void emitRun(const PlannedRun &Run, RunPlace Place, bool IsInline) {
  for (const Marker &Each : Run.Events)
    if (isCaptured(Each))
      emitCapture(Each);
  Instruction *Last = Run.last();
  IRBuilder<> Builder(Last);
  SmallVector<Value *> Values;
  auto Add = [&](Value *V, Type *Width) {
    // MemorySanitizer takes a frozen value for an initialized one.
    Values.push_back(Builder.CreateZExt(Builder.CreateFreeze(V), Width));
  };
  for (const Operand &Held : Run.Values.Wide)
    Add(Held.Source, Builder.getInt64Ty());
  for (const Operand &Held : Run.Values.Narrow)
    Add(Held.Source, Builder.getInt32Ty());

  auto TryInline = [&](Value *Ticks) {
    packInto(maxInlineValues(Run.Kind) - (Ticks != nullptr), Values, Builder);
    Value *Failed = emitInlineAppend(Builder, Run, Place, Values, Ticks);
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        Failed, Builder.GetInsertPoint(), /*Unreachable=*/false,
        MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
  };
  if (IsInline)
    TryInline(nullptr);
  // With `clock=calls`, that one fails for the size in the cell.
  if (IsInline && Run.Tracker)
    TryInline(Builder.CreateIntrinsic(Builder.getInt64Ty(),
                                      Intrinsic::readcyclecounter, {}));
  size_t Wide = packInto(format::maxRunValues(Run.Kind), Values, Builder);
  size_t Narrow = Values.size() - Wide;
  if (Run.Tracker)
    Values.insert(Values.begin(), Run.Tracker);
  while (Values.size() < format::CellArgument)
    Values.push_back(PoisonValue::get(Builder.getInt64Ty()));
  Values.insert(Values.begin() + format::CellArgument, Place.Cell);
  StringRef Kind = Run.Kind == RunKind::Enter   ? "enter_"
                   : Run.Kind == RunKind::Leave ? "leave_"
                                                : "record_";
  emitKeepingHook(Builder, Kind + Twine(Wide) + "_" + Twine(Narrow), Values,
                  StructType::get(Builder.getInt64Ty(), Builder.getInt64Ty()));
}

void emitOwnHook(const Marker &Each, CallLinking &Links, RunTable &Table) {
  IRBuilder<> Builder(Each.Call);
  bool IsLinked = Links.isLinked(Each.tracker());
  if (Each.Event >= MarkerEvent::Switch) {
    if (IsLinked)
      emitKeepingHook(
          Builder, Each.Event == MarkerEvent::Switch ? "switch_to" : "land_in",
          Each.tracker(), Builder.getInt64Ty());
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
  SmallVector<Value *> Arguments = {
      Table.add({16, {Event}}, Timing::Never).Cell};
  append_range(Arguments, drop_begin(Each.Call->args(), Marker::FirstOperand));
  emitHook(Builder,
           IsAlias                             ? "alias"
           : Each.Event == MarkerEvent::Change ? "check"
                                               : "check_all",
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

/// Rearranges the function so that its runs are long, and plans them.
std::vector<PlannedRun> planRuns(Function &F, FunctionAnalysisManager &Analyses,
                                 CallLinking &Links) {
  bool MayGrow = !F.hasOptNone() && !F.hasOptSize() &&
                 !F.hasFnAttribute(Attribute::Cold) && !F.isPresplitCoroutine();
  if (MayGrow) {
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
                   RunTable &Table) {
  SmallVector<Marker> Markers = markersOf(F);
  if (Markers.empty())
    return;

  // Whether a call is linked is decided once, before any marker moves.
  CallLinking Links;
  for (const Marker &Each : Markers)
    Links.isLinked(Each.tracker());
  // Backwards, since splitting a block moves all that follows.
  for (const Marker &Each : reverse(Markers))
    if (Each.Event == MarkerEvent::ScalarChange)
      guardScalarChange(Each);
  Analyses.invalidate(F, PreservedAnalyses::none());
  std::vector<PlannedRun> Runs = planRuns(F, Analyses, Links);
  Markers = markersOf(F);
  DenseSet<const PlannedRun *> Inline = chooseInlineRuns(F, Runs);

  for (const Marker &Each : Markers)
    if (hasOwnHook(Each))
      emitOwnHook(Each, Links, Table);
  // Backwards again, for the runs in line.
  for (const PlannedRun &Run : reverse(Runs))
    emitRun(Run, Table.add(Run.describe(), Run.Timed), Inline.contains(&Run));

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
  if (!Symbols || !Symbols->getNumOperands())
    return PreservedAnalyses::all();
  RunTable Table(M);
  FunctionAnalysisManager &FunctionAnalyses =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    lowerFunction(F, FunctionAnalyses, Table);
  Table.finish(
      cast<MDString>(Symbols->getOperand(0)->getOperand(0))->getString());
  Symbols->clearOperands();
  return PreservedAnalyses::none();
}

} // namespace lstrace

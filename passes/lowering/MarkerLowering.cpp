#include "lowering/MarkerLowering.h"

#include "format/TableCodec.h"
#include "lowering/InlinePolicy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {
namespace {

/// The module's runs, and the cells that will hold their headers.
class RunTable {
public:
  explicit RunTable(Module &M)
      : M(M), Placeholder(
                  new GlobalVariable(M, Type::getInt8Ty(M.getContext()), false,
                                     GlobalValue::ExternalLinkage, nullptr)) {}

  /// Returns the address of the run's cell. Unrolled copies share one.
  Constant *add(const format::Run &Run, Timing Timed) {
    std::string Encoded;
    format::encode(Run, Encoded);
    auto [Known, IsNew] = Indices.try_emplace(Encoded, Cells.size());
    if (IsNew) {
      uint32_t Size =
          Run.Size + (Timed == Timing::Always ? sizeof(uint64_t) : 0);
      Cells.push_back(
          format::recordHeader(Cells.size(), Size) | format::CellIsNew |
          (Timed == Timing::WithClockCalls ? format::CellIsTimed : 0));
      EncodedRuns += Encoded;
    }
    IRBuilder<> Folder(M.getContext());
    return cast<Constant>(Folder.CreatePtrAdd(
        Placeholder, Folder.getInt64(sizeof(format::Module) +
                                     sizeof(format::Cell) * Known->second)));
  }

  void finish(StringRef Symbols) {
    if (!Cells.empty())
      Placeholder->replaceAllUsesWith(createModule(Symbols));
    Placeholder->eraseFromParent();
  }

private:
  GlobalVariable *createModule(StringRef Symbols) {
    std::string Table(sizeof(uint64_t), '\0');
    Table += Symbols;
    format::encode(Cells.size(), Table);
    Table += EncodedRuns;
    support::endian::write64le(
        Table.data(),
        xxh3_64bits(StringRef(Table).drop_front(sizeof(uint64_t))));

    LLVMContext &Context = M.getContext();
    auto Private = [&](Constant *Value, bool IsConstant, StringRef Name) {
      return new GlobalVariable(M, Value->getType(), IsConstant,
                                GlobalValue::PrivateLinkage, Value, Name);
    };
    Type *Int32 = Type::getInt32Ty(Context);
    return Private(
        ConstantStruct::getAnon({Private(ConstantDataArray::getString(
                                             Context, Table, /*AddNull=*/false),
                                         true, "lstrace.table"),
                                 ConstantInt::get(Int32, Table.size()),
                                 ConstantInt::get(Int32, Cells.size()),
                                 ConstantDataArray::get(Context, Cells)}),
        false, "lstrace.module");
  }

  Module &M;
  GlobalVariable *Placeholder;
  StringMap<uint32_t> Indices;
  std::vector<format::Cell> Cells;
  std::string EncodedRuns;
};

/// Calls a hook that keeps every register but r11 and, by its result, rax.
void emitKeepingHook(IRBuilderBase &Builder, const Twine &Name,
                     ArrayRef<Value *> Arguments) {
  CallInst *Call = emitHook(Builder, Name, Arguments, Builder.getInt64Ty());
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

void emitRun(const PlannedRun &Run, Constant *Cell, InlinePolicy &Policy) {
  for (const Marker &Each : Run.Markers)
    if (isCaptured(Each))
      emitCapture(Each);
  Instruction *Last = Run.Markers.back().Call;
  if (Run.TrackerEnd)
    Run.TrackerEnd->moveAfter(Last);
  IRBuilder<> Builder(Last);
  SmallVector<Value *> Values;
  auto Add = [&](Value *V, Type *Width) {
    // MemorySanitizer takes a frozen value for an initialized one.
    Values.push_back(Builder.CreateZExt(Builder.CreateFreeze(V), Width));
  };
  for (Value *V : Run.Wide)
    Add(V, Builder.getInt64Ty());
  for (Value *V : Run.Narrow)
    Add(V, Builder.getInt32Ty());

  if (std::optional<ThreadOffsets> Offsets =
          Policy.offsetsIfInline(Run, Builder)) {
    Value *Failed = emitInlineAppend(Builder, Run, *Offsets, Cell, Values);
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        Failed, Last, /*Unreachable=*/false,
        MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
  }
  // Where the registers do not suffice, narrow values go two to a register.
  size_t Wide = Run.Wide.size();
  for (; Values.size() > format::maxRunValues(Run.Kind); ++Wide) {
    auto Half = [&](size_t Index) {
      return Builder.CreateZExt(Values[Index], Builder.getInt64Ty());
    };
    Values[Wide] =
        Builder.CreateOr(Builder.CreateShl(Half(Wide + 1), 32), Half(Wide));
    Values.erase(Values.begin() + Wide + 1);
  }
  size_t Narrow = Values.size() - Wide;
  if (Run.Tracker)
    Values.insert(Values.begin(), Run.Tracker);
  Values.insert(Values.begin(), Cell);
  StringRef Kind = Run.Kind == RunKind::Enter   ? "enter_"
                   : Run.Kind == RunKind::Leave ? "leave_"
                                                : "record_";
  emitKeepingHook(Builder, Kind + Twine(Wide) + "_" + Twine(Narrow), Values);
}

void emitOwnHook(const Marker &Each, CallLinking &Links, RunTable &Table) {
  IRBuilder<> Builder(Each.Call);
  bool IsLinked = Links.isLinked(Each.tracker());
  if (Each.Event >= MarkerEvent::Switch) {
    if (IsLinked)
      emitKeepingHook(
          Builder, Each.Event == MarkerEvent::Switch ? "switch_to" : "land_in",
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
  SmallVector<Value *> Arguments = {Table.add({16, {Event}}, Timing::Never)};
  append_range(Arguments, drop_begin(Each.Call->args(), Marker::FirstOperand));
  emitHook(Builder,
           IsAlias                             ? "alias"
           : Each.Event == MarkerEvent::Change ? "check"
                                               : "check_all",
           Arguments);
}

void lowerFunction(Function &F, RunTable &Table) {
  SmallVector<Marker> Markers;
  for (Instruction &I : instructions(F))
    if (std::optional<Marker> Found = Marker::of(I))
      Markers.push_back(*Found);
  if (Markers.empty())
    return;

  CallLinking Links;
  for (const Marker &Each : Markers)
    Links.isLinked(Each.tracker());
  std::vector<PlannedRun> Runs;
  for (BasicBlock &Block : F)
    planRuns(Block, Links, Runs);
  InlinePolicy Policy(F, Runs);

  for (const Marker &Each : Markers)
    if (hasOwnHook(Each))
      emitOwnHook(Each, Links, Table);
  // Backwards, since splitting a block moves all that follows.
  for (const PlannedRun &Run : reverse(Runs))
    emitRun(Run, Table.add(Run.describe(Links), Run.Timed), Policy);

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

PreservedAnalyses MarkerLoweringPass::run(Module &M, ModuleAnalysisManager &) {
  NamedMDNode *Symbols = M.getNamedMetadata(SymbolsMetadata);
  if (!Symbols || !Symbols->getNumOperands())
    return PreservedAnalyses::all();
  RunTable Table(M);
  for (Function &F : M)
    lowerFunction(F, Table);
  Table.finish(
      cast<MDString>(Symbols->getOperand(0)->getOperand(0))->getString());
  Symbols->clearOperands();
  return PreservedAnalyses::none();
}

} // namespace lstrace

#include "lowering/NodeLowering.h"

#include "lowering/InlinePolicy.h"
#include "lowering/Machine.h"
#include "lowering/NodeGrouping.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <bit>

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {

static RunNodeSource describe(const Source &Each, const NodeRun &Run) {
  RunNodeSource Described = {LabelPlace::Constant, OutsideLabel, Each.FirstBit,
                             Each.Bits, Each.Role};
  if (std::optional<unsigned> Index = Run.find(Each.Label)) {
    Described.Place = LabelPlace::Sibling;
    Described.Operand = *Index;
  } else if (const auto *Known = dyn_cast<ConstantInt>(Each.Label)) {
    Described.Operand = Known->getZExtValue();
  } else if (!isa<ConstantData>(Each.Label)) {
    Described.Place = LabelPlace::Record;
    Described.Operand =
        sizeof(Cell) +
        sizeof(Label) * (find(Run.Inputs, Each.Label) - Run.Inputs.begin());
  }
  return Described;
}

static format::Run describe(const NodeRun &Run) {
  format::Run Described = {
      uint32_t(std::max(sizeof(Cell) + sizeof(Label) * Run.Inputs.size(),
                        sizeof(uint32_t) * Run.Nodes.size())),
      {}};
  for (NodeMarker Each : Run.Nodes) {
    RunNode &Node = Described.Nodes.emplace_back();
    Node.Tag = std::bit_cast<uint32_t>(Each.tag());
    for (const Source &From : Each.sources())
      Node.Sources.push_back(describe(From, Run));
  }
  return Described;
}

static Value *emitLabelAt(IRBuilderBase &Builder, Value *Position) {
  auto Moved = [&](Value *Field, Token Unit) {
    return Builder.CreateMul(Field, Builder.getInt64(labelAt(4 * Unit) / 4));
  };
  Value *Serial =
      Builder.CreateAnd(Builder.CreateLShr(Position, 32), LabelSerials - 1);
  return Builder.CreateOr(
      Moved(Serial, Token{1} << 32),
      Moved(Builder.CreateAnd(Position, LabelOffsets - 1), 1));
}

/// Returns the record's label, and leaves the builder after it.
static Value *emitAppend(IRBuilderBase &Builder, uint32_t Size, RunPlace Place,
                         ArrayRef<Value *> Inputs, bool IsInline) {
  auto CallHook = [&] {
    return Builder.CreateExtractValue(
        emitRunHook(Builder, RunKind::Nodes, nullptr, Place.Cell, Inputs), 0);
  };
  if (!IsInline)
    return CallHook();
  Instruction *Next = &*Builder.GetInsertPoint();
  BasicBlock *Quick = Next->getParent();
  auto [Failed, Position] =
      Machine::of(*Next->getModule())
          .emitInlineAppend(Builder, {RunKind::Nodes, Size}, Place, Inputs);
  Value *IfQuick = emitLabelAt(Builder, Position);
  Instruction *Slow = SplitBlockAndInsertIfThen(
      Failed, Next, /*Unreachable=*/false,
      MDBuilder(Builder.getContext()).createUnlikelyBranchWeights());
  Builder.SetInsertPoint(Slow);
  Value *IfSlow = CallHook();
  Builder.SetInsertPoint(Next);
  PHINode *Either = Builder.CreatePHI(IfQuick->getType(), 2);
  Either->addIncoming(IfQuick, Quick);
  Either->addIncoming(IfSlow, Slow->getParent());
  return Either;
}

static void dropSpentLabels(llvm::Function &F) {
  using namespace PatternMatch;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Pointer = nullptr;
    if (!match(&I, m_Store(m_SpecificInt(SpentLabel), m_Value(Pointer))))
      continue;
    if (getUnderlyingObject(Pointer)->getName() == PassedLabelsSymbol)
      I.eraseFromParent();
  }
}

void lowerNodes(llvm::Function &F, ArrayRef<PlannedRun> Events, bool MayGrow,
                RunTable &Table) {
  dropSpentLabels(F);
  if (none_of(instructions(F), NodeMarker::of))
    return;
  std::vector<NodeRun> Runs = groupNodes(F, Events, MayGrow);
  DenseSet<const BasicBlock *> Inline = chooseInlineNodeBlocks(F);
  // Each marker stays until all are emitted, as other runs have it as an input.
  SmallVector<std::pair<CallInst *, Value *>> Labels;
  // Backwards, since splitting a block moves all that follows.
  for (const NodeRun &Run : reverse(Runs)) {
    CallInst *Last = Run.Nodes.back().Call;
    IRBuilder<> Builder(Last);
    SmallVector<Value *> Inputs;
    // MemorySanitizer takes a frozen value for an initialized one.
    for (Value *Each : Run.Inputs)
      Inputs.push_back(Builder.CreateFreeze(Each));
    format::Run Described = describe(Run);
    Value *First = emitAppend(Builder, Described.Size,
                              Table.add(Described, Timing::Never, RunIsPiece),
                              Inputs, Inline.contains(Last->getParent()));
    for (auto [Index, Each] : enumerate(Run.Nodes))
      Labels.emplace_back(
          Each.Call,
          Builder.CreateAdd(First, Builder.getInt64(Index * LabelsPerWord)));
  }
  for (auto [Call, Named] : Labels) {
    Call->replaceAllUsesWith(Named);
    Call->eraseFromParent();
  }
}

} // namespace lstrace

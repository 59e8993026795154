#include "flow/Registers.h"

#include "flow/StepNotes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lstrace {

BuilderAfter::BuilderAfter(Instruction &Done) : IRBuilder(Done.getContext()) {
  SetInsertPoint(*Done.getInsertionPointAfterDef());
  SetCurrentDebugLocation(Done.getDebugLoc());
}

static bool isPlainScalar(AllocaInst &Slot) {
  Type *Kind = Slot.getAllocatedType();
  return Kind->isSingleValueType() && Slot.isStaticAlloca() &&
         !Slot.isArrayAllocation() && all_of(Slot.users(), [&](User *U) {
           if (auto *Store = dyn_cast<StoreInst>(U))
             return isProgramCode(*Store) &&
                    Store->getValueOperand() != &Slot &&
                    Store->getValueOperand()->getType() == Kind;
           if (auto *Load = dyn_cast<LoadInst>(U))
             return Load->getType() == Kind || !isProgramCode(*Load);
           return cast<Instruction>(U)->isLifetimeStartOrEnd() ||
                  StepNote::of(*U);
         });
}

Registers::Registers(Function &F, bool IsSelected)
    : F(F), IsSelected(IsSelected), Decisions(F) {
  // A longjmp would leave a label's register stale.
  if (F.callsFunctionThatReturnsTwice())
    return;
  IRBuilder<> Top(&F.getEntryBlock().front());
  SmallVector<AllocaInst *> Added;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isPlainScalar(*Slot)) {
      LabelSlots[Slot] = Added.emplace_back(Top.CreateAlloca(Top.getInt64Ty()));
      Added.back()->copyMetadata(*Slot, LLVMContext::MD_coro_outside_frame);
    }
  Top.SetInsertPointPastAllocas(&F);
  for (AllocaInst *Each : Added)
    unsanitized(Top.CreateStore(Top.getInt64(format::OutsideLabel), Each));
}

bool Registers::mayReadAgain(const Instruction &Access, const Value *Pointer) {
  return Pointer->getType()->getPointerAddressSpace() == 0 &&
         (!Access.isVolatile() ||
          isa<AllocaInst, GlobalVariable>(getUnderlyingObject(Pointer)));
}

Sources Registers::ofConstantAt(Value *Pointer) {
  Sources Located = of(Pointer).data();
  if (Located.All.empty())
    return {};
  Sources Read = {{{ConstantInt::get(Type::getInt64Ty(F.getContext()),
                                     format::ReadOnlyLabel),
                    0, 1}}};
  Read.add(Located);
  return Read;
}

bool Registers::mayBeReadOnly(const Value *Pointer) {
  return !isa<AllocaInst, GlobalVariable>(getUnderlyingObject(Pointer));
}

/// A table is read by an index, and a literal by characters.
static bool mayReadTable(const LoadInst &Load) {
  return Load.getType()->isIntegerTy(8) ||
         isa<GEPOperator>(
             Load.getPointerOperand()->stripInBoundsConstantOffsets());
}

Sources Registers::ofLoad(LoadInst &Load) {
  BuilderAfter Builder(Load);
  Value *Pointer = Load.getPointerOperand();
  unsigned Bits = bitsOf(Load.getType());
  if (AllocaInst *Slot = labelSlotOf(Pointer))
    return Sources::of(
        unsanitized(Builder.CreateLoad(Builder.getInt64Ty(), Slot)), Bits);
  if (const auto *Global =
          dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer));
      Global && Global->isConstant()) {
    Sources Read = ofConstantAt(Pointer);
    Read.add(locating(Pointer));
    return Read;
  }
  Value *Label = Builder.getInt64(format::OutsideLabel);
  if (Bits && Bits <= 8 * format::NodeBytes && mayReadAgain(Load, Pointer)) {
    // Unselected code would otherwise need the label of each of its pointers.
    bool IsLocated =
        mayBeReadOnly(Pointer) && (IsSelected || mayReadTable(Load));
    Label = emitLabelLoad(Builder, Load, Pointer, Bits,
                          IsLocated ? of(Pointer) : Sources());
    if (Load.isAtomic()) {
      emitHook(Builder, LSTRACE_DECLARED(flow_unlock),
               {Pointer, Builder.getInt32(0), Label});
      Builder.SetInsertPoint(&Load);
      emitHook(Builder, LSTRACE_DECLARED(flow_lock), Pointer);
    }
  }
  Sources Loaded = Sources::of(Label, Bits);
  Loaded.add(locating(Pointer));
  return Loaded;
}

Sources Registers::ofSelect(SelectInst &Select) {
  IRBuilder<> Builder(&Select);
  Value *IfTrue = labelOf(Builder, Select.getTrueValue());
  Value *IfFalse = labelOf(Builder, Select.getFalseValue());
  Sources Chosen = Sources::of(
      Builder.CreateSelect(Builder.CreateFreeze(Select.getCondition()), IfTrue,
                           IfFalse),
      bitsOf(Select.getType()));
  if (Value *Step = BranchSteps.lookup(&Select))
    Chosen.add({Step, 0, 1, SourceRole::Condition});
  else if (IsSelected)
    Chosen.add(of(Select.getCondition()), SourceRole::Condition);
  return Chosen;
}

/// For what takes some bits out of a value, as reading a bit-field does.
std::optional<Sources> Registers::ofNarrowing(Instruction &I) {
  Value *Whole = nullptr;
  const APInt *Left = nullptr, *Right = nullptr;
  uint64_t First = 0, End = UINT32_MAX;
  if (match(&I, m_AShr(m_Shl(m_Value(Whole), m_APInt(Left)), m_APInt(Right))) &&
      Left->ule(*Right)) {
    First = Right->getLimitedValue(End) - Left->getLimitedValue(End);
    End = I.getType()->getScalarSizeInBits() - Left->getLimitedValue(End);
  } else if (match(&I, m_Shr(m_Value(Whole), m_APInt(Right)))) {
    First = Right->getLimitedValue(End);
  } else if (match(&I, m_And(m_Value(Whole), m_LowBitMask(Right)))) {
    End = Right->countr_one();
  } else if (isa<TruncInst, ZExtInst, SExtInst, BitCastInst, PtrToIntInst,
                 IntToPtrInst, FreezeInst>(I)) {
    Whole = I.getOperand(0);
    End = bitsOf(I.getType());
  } else if (match(&I, m_ExtractElt(m_Value(Whole), m_APInt(Right))) &&
             I.getType()->getScalarSizeInBits() % 8 == 0) {
    First = Right->getLimitedValue(End) * bitsOf(I.getType());
    End = First + bitsOf(I.getType());
  } else if (auto *Part = dyn_cast<ExtractValueInst>(&I)) {
    Whole = Part->getAggregateOperand();
    SmallVector<Value *> Indices = {
        ConstantInt::get(Type::getInt32Ty(I.getContext()), 0)};
    for (unsigned Index : Part->indices())
      Indices.push_back(ConstantInt::get(Indices.front()->getType(), Index));
    First =
        8 * F.getDataLayout().getIndexedOffsetInType(Whole->getType(), Indices);
    End = First + bitsOf(I.getType());
  }
  if (!Whole || (I.getType()->isVectorTy() && !isa<BitCastInst>(I)) ||
      !of(Whole).IsWindow ||
      First >= std::min<uint64_t>(End, of(Whole).All.front().Bits))
    return std::nullopt;
  Sources Narrowed = of(Whole);
  Source &Window = Narrowed.All.front();
  Window.FirstBit += First;
  Window.Bits = std::min<uint64_t>(End, Window.Bits) - First;
  return Narrowed;
}

/// For what puts lanes of one or two vectors in new places.
std::optional<Sources> Registers::ofLanes(Instruction &I) {
  const auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  uint64_t Inserted = 0;
  if (!Vector || Vector->getScalarSizeInBits() % 8 ||
      bitsOf(I.getType()) > 8 * format::NodeBytes ||
      !(isa<ShuffleVectorInst>(I) ||
        match(&I, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Inserted)))))
    return std::nullopt;
  IRBuilder<> Builder(&I);
  Value *Labels[] = {labelOf(Builder, I.getOperand(0)),
                     labelOf(Builder, I.getOperand(1))};
  unsigned Bits = bitsOf(Vector->getElementType());
  unsigned Given =
      cast<FixedVectorType>(I.getOperand(0)->getType())->getNumElements();
  SmallVector<Source> Parts;
  for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
    unsigned From = Lane == Inserted ? Given : Lane;
    if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
      From = std::max(Shuffle->getMaskValue(Lane), 0);
    Source Next = {Labels[From / Given], From % Given * Bits, Bits};
    if (!Parts.empty() && Parts.back().Label == Next.Label &&
        Parts.back().FirstBit + Parts.back().Bits == Next.FirstBit)
      Parts.back().Bits += Bits;
    else
      Parts.push_back(Next);
  }
  return Sources::of(emitCopyOf(Builder, Parts), bitsOf(I.getType()));
}

Sources Registers::ofOperands(Instruction &I) {
  Sources Joined;
  for (Value *Operand : I.operand_values())
    Joined.add(of(Operand));
  // Keeps the work in step with a long expression's length.
  if (Joined.All.size() <= 2 * NodeMarker::MaxSources || I.isTerminator())
    return Joined;
  BuilderAfter Builder(I);
  return Sources::of(emitNode(Builder, {}, Joined.All), bitsOf(I.getType()));
}

PHINode *Registers::mergeInto(
    BasicBlock &Block,
    std::function<Value *(IRBuilderBase &, BasicBlock &)> Incoming) {
  PHINode *Label =
      PHINode::Create(Type::getInt64Ty(F.getContext()), 2, "", Block.begin());
  Unfinished.emplace_back([this, Label, Incoming = std::move(Incoming)] {
    for (BasicBlock *From : predecessors(Label->getParent())) {
      IRBuilder<> Builder(From->getTerminator());
      int Earlier = Label->getBasicBlockIndex(From);
      Value *Arriving = Earlier >= 0 ? Label->getIncomingValue(Earlier)
                                     : Builder.getInt64(format::OutsideLabel);
      if (Earlier < 0 && Decisions.isReachable(*From))
        Arriving = Incoming(Builder, *From);
      Label->addIncoming(Arriving, From);
    }
  });
  return Label;
}

Sources Registers::find(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return ofLoad(*Load);
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    unsigned Bits = bitsOf(Phi->getType());
    auto Incoming = [this, Phi, Bits](IRBuilderBase &Builder,
                                      BasicBlock &From) {
      Value *Arriving = Phi->getIncomingValueForBlock(&From);
      // The result of an asm goto is not there yet.
      if (Arriving == From.getTerminator())
        return cast<Value>(Builder.getInt64(format::OutsideLabel));
      Sources Taken = of(Arriving);
      // The `a` of `a && b` is an operand, though it is only branched on.
      if (Phi->getType()->isIntegerTy(1))
        for (auto [Shortcut, Block] :
             zip(Phi->incoming_values(), Phi->blocks()))
          if (Value *Tested = Branches::conditionOf(*Block);
              Tested && isa<Constant>(Shortcut) &&
              Decisions.precedes(*Block, From))
            Taken.add(of(Tested));
      Taken.add(leaving(From));
      return emitLabel(Builder, Taken, Bits);
    };
    return Sources::of(mergeInto(*Phi->getParent(), Incoming), Bits);
  }
  if (auto *Select = dyn_cast<SelectInst>(&I);
      Select && !Select->getCondition()->getType()->isVectorTy())
    return ofSelect(*Select);
  if (std::optional<Sources> Narrowed = ofNarrowing(I))
    return *Narrowed;
  if (std::optional<Sources> Moved = ofLanes(I))
    return *Moved;
  if (isa<AllocaInst>(I) || calleeName(I).starts_with("llvm.coro."))
    return {};
  const auto *Call = dyn_cast<CallBase>(&I);
  bool IsOpaque = Call ? !isa<IntrinsicInst>(Call) ||
                             (Call->mayReadFromMemory() &&
                              !Call->onlyAccessesInaccessibleMemory())
                       : I.mayReadFromMemory() || I.isEHPad();
  if (IsOpaque)
    return Sources::of(ConstantInt::get(Type::getInt64Ty(I.getContext()),
                                        format::OutsideLabel),
                       bitsOf(I.getType()));
  return ofOperands(I);
}

const Sources &Registers::of(Value *V) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  auto *I = dyn_cast<Instruction>(V);
  bool HasFlow = I && I->getType()->isSized() &&
                 (isProgramCode(*I) || !I->mayReadOrWriteMemory()) &&
                 Decisions.isReachable(*I->getParent());
  Sources From = HasFlow ? find(*I) : Sources();
  return Known[V] = std::move(From);
}

Sources Registers::locating(Value *Pointer) {
  Sources Located;
  if (IsSelected)
    Located.add(of(Pointer), SourceRole::Address);
  return Located;
}

void Registers::makeBranchStep(IRBuilderBase &Builder, uint32_t Site,
                               Instruction &Test) {
  Sources Read = {of(Test.getOperand(0)).All};
  Read.add(choosing(*Test.getParent()));
  BranchSteps[&Test] = emitNode(Builder, {Site}, Read.All);
}

const Sources &Registers::leaving(BasicBlock &Block) {
  if (auto Found = Leaving.find(&Block); Found != Leaving.end())
    return Found->second;
  if (Value *Step = BranchSteps.lookup(Block.getTerminator()))
    return Leaving[&Block] = {{{Step, 0, 1, SourceRole::Condition}}};
  Sources Tests = choosing(Block);
  if (Value *Tested = IsSelected ? Branches::conditionOf(Block) : nullptr)
    Tests.add(of(Tested), SourceRole::Condition);
  // Each step beneath it repeats these.
  constexpr size_t MostRepeated = 2;
  if (Tests.All.size() > MostRepeated) {
    IRBuilder<> Builder(Block.getTerminator());
    Tests = {{*joinRole(Builder, Tests.All, SourceRole::Condition)}};
  }
  return Leaving[&Block] = std::move(Tests);
}

const Sources &Registers::choosing(BasicBlock &Block) {
  if (auto Found = Entering.find(&Block); Found != Entering.end())
    return Found->second;
  Sources Tests;
  if (!IsSelected || Block.isEntryBlock() || !Decisions.isReachable(Block))
    return Entering[&Block];
  if (BasicBlock *Above = Decisions.runsWith(Block)) {
    Tests = choosing(*Above);
  } else if (BasicBlock *Only = Block.getUniquePredecessor()) {
    Tests = leaving(*Only);
  } else {
    auto Incoming = [this](IRBuilderBase &Builder, BasicBlock &From) {
      Sources Taken;
      for (Source Each : leaving(From).All)
        Taken.add({Each.Label, Each.FirstBit, Each.Bits});
      return emitLabel(Builder, Taken, 1);
    };
    Tests.add({mergeInto(Block, Incoming), 0, 1, SourceRole::Condition});
  }
  return Entering[&Block] = std::move(Tests);
}

Value *Registers::encodeCondition(IRBuilderBase &Builder) {
  std::optional<Source> Chosen = joinRole(
      Builder, choosing(*Builder.GetInsertBlock()).All, SourceRole::Condition);
  return Chosen ? encode(Builder, *Chosen) : Builder.getInt64(0);
}

void Registers::finish() {
  while (!Unfinished.empty()) {
    std::function<void()> Fill = std::move(Unfinished.back());
    Unfinished.pop_back();
    Fill();
  }
}

} // namespace lstrace

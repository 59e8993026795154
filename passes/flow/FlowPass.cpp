#include "flow/FlowPass.h"

#include "Markers.h"
#include "Traceable.h"
#include "flow/Calls.h"
#include "flow/KnownFunctions.h"
#include "flow/MaskedAccesses.h"
#include "flow/Troubles.h"
#include "flow/Writes.h"
#include "types/DebugTypes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral DoneMetadata = "lstrace.flow";

class FunctionFlow {
public:
  FunctionFlow(Function &F, KnownFunctions &Known)
      : F(F), Known(Known), Body(listBody(F)),
        IsSelected(any_of(
            Body,
            [](const Instruction *I) { return Marker::of(*I).has_value(); })),
        Values(F, IsSelected), Calls(F, Values) {}

  void instrument() {
    for (Instruction *I : Body)
      visit(*I);
    Values.finish();
    Calls.finish();
  }

private:
  /// Each instruction comes after those whose values it uses, but for phis.
  static std::vector<Instruction *> listBody(Function &F) {
    // So that code can go after any call.
    for (BasicBlock &Block : make_early_inc_range(F))
      if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator());
          Invoke && (!Invoke->getNormalDest()->getSinglePredecessor() ||
                     isa<PHINode>(Invoke->getNormalDest()->front())))
        SplitEdge(&Block, Invoke->getNormalDest());
    std::vector<Instruction *> Body;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      append_range(Body, make_pointer_range(*Block));
    return Body;
  }

  /// The copy or fill, if that is the last write before a step's note.
  static MemIntrinsic *bulkWriteBefore(Instruction &Note) {
    for (Instruction *Earlier = Note.getPrevNode(); Earlier;
         Earlier = Earlier->getPrevNode())
      if (StepNote::of(*Earlier) ||
          (isProgramCode(*Earlier) && Earlier->mayWriteToMemory()))
        return dyn_cast<MemIntrinsic>(Earlier);
    return nullptr;
  }

  void visit(Instruction &I) {
    if (std::optional<StepNote> Note = StepNote::of(I)) {
      IRBuilder<> Builder(&I);
      if (!Made.contains(&I))
        makeStep(Builder, Values, Note->site(), Note->address(), Note->size(),
                 Note->writes(), Note->writes() ? bulkWriteBefore(I) : nullptr);
      Noted = Note;
    } else if (std::optional<Marker> Found = Marker::of(I)) {
      if (Noted && Found->site() == Noted->Call->getArgOperand(2))
        addContents(*Found, Values, std::exchange(Noted, {})->writes());
      else if (Found->Event == MarkerEvent::Return)
        makeReturnStep(*Found);
      else if (Found->Event == MarkerEvent::Branch)
        makeBranchStep(*Found);
      else if (Found->Event == MarkerEvent::Line)
        Calls.makeCallStep(*Found);
      if (Found->has(UsesWatch) && Found->Event != MarkerEvent::Alias) {
        IRBuilder<> Builder(&I);
        passCondition(Builder, Values);
      }
      FollowsLine = Found->Event == MarkerEvent::Line;
    } else if (isProgramCode(I)) {
      if (IsSelected)
        keepContextExact(I);
      noteTrouble(I, Values, IsSelected);
      visitProgramCode(I);
    }
  }

  /// A change's step claims what has been written since the Context was made.
  /// So a write that may cause a change, and has no Line step, needs a new one.
  void keepContextExact(Instruction &Write) {
    bool HasLine = std::exchange(FollowsLine, false);
    if (HasLine || !Write.mayWriteToMemory() ||
        (Write.isTerminator() && !isa<InvokeInst>(Write)))
      return;
    Instruction *Next = isa<InvokeInst>(Write)
                            ? &cast<InvokeInst>(Write).getNormalDest()->front()
                            : Write.getNextNode();
    for (; !Next->isTerminator() &&
           !(isProgramCode(*Next) && Next->mayWriteToMemory());
         Next = Next->getNextNode())
      if (std::optional<Marker> Found = Marker::of(*Next);
          Found && Found->has(UsesWatch)) {
        IRBuilder<> Builder(&Write);
        return startEmptyContext(Builder);
      }
  }

  void visitProgramCode(Instruction &I) {
    if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      if (std::optional<StepNote> Taken = labelWrite(I, Values))
        Made.insert(Taken->Call);
    } else if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
      forgetOldLabels(*Slot);
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      visitCall(*Call);
    } else if (auto *Return = dyn_cast<ReturnInst>(&I);
               Return && !Return->getParent()->getTerminatingMustTailCall()) {
      Calls.leave(*Return, resultLabel(*Return));
    }
  }

  /// A coroutine's frame may be gone by the time that its first call returns.
  Value *resultLabel(ReturnInst &Return) {
    if (!Return.getReturnValue() || F.isPresplitCoroutine())
      return nullptr;
    if (Value *Step = ReturnSteps.lookup(&Return))
      return Step;
    IRBuilder<> Builder(&Return);
    return Values.labelOf(Builder, Return.getReturnValue());
  }

  void visitBulk(MemIntrinsic &Bulk) {
    if (any_of(Bulk.args(), [&](Value *Operand) {
          return Operand->getType()->isPointerTy() &&
                 !Registers::mayReadAgain(Bulk, Operand);
        }))
      return;
    IRBuilder<> Builder(Bulk.getNextNode());
    Value *To = Bulk.getRawDest(), *Size = Bulk.getLength();
    labelCopy(Builder, Values, To, Bulk.getArgOperand(1), Size);
    // A copy of a fixed size is a struct's, and no text that is appended.
    if (!IsSelected && !isa<Constant>(Size))
      emitFlowHook(Builder, LSTRACE_DECLARED(flow_context),
                   {To, Builder.CreateZExt(Size, Builder.getInt64Ty())});
  }

  void visitCall(CallBase &Call) {
    if (auto *Bulk = dyn_cast<MemIntrinsic>(&Call))
      visitBulk(*Bulk);
    else if (isa<VAStartInst>(Call))
      Calls.labelVariadics(Call);
    else if (Call.getIntrinsicID())
      followMaskedAccess(Call, Values);
    else if (!Call.isInlineAsm() && !Known.follow(Call, Values, Calls))
      Calls.passThrough(Call);
  }

  /// The marker is just before its test.
  void makeBranchStep(const Marker &Branch) {
    IRBuilder<> Builder(Branch.Call);
    Values.makeBranchStep(Builder,
                          cast<ConstantInt>(Branch.site())->getZExtValue(),
                          *Branch.Call->getNextNode());
  }

  void makeReturnStep(const Marker &Returned) {
    auto *Return =
        dyn_cast<ReturnInst>(Returned.Call->getParent()->getTerminator());
    auto Signature = F.getSubprogram()->getType()->getTypeArray();
    if (!Return || !Signature.size() || Returned.Form == ValueForm::None ||
        F.isPresplitCoroutine())
      return;
    IRBuilder<> Builder(Returned.Call);
    auto Site = uint32_t(cast<ConstantInt>(Returned.site())->getZExtValue());
    Value *Result = Return->getReturnValue();
    const auto InMemory = find_if(
        F.args(), [](const Argument &A) { return A.hasStructRetAttr(); });
    if (isReference(Signature[0])) {
      makeStep(Builder, Values, Site, Result,
               Builder.getInt64(sizeOf(pointeeOf(Signature[0]))),
               /*Writes=*/false);
    } else if (InMemory != F.arg_end()) {
      makeStep(Builder, Values, Site, InMemory,
               Builder.getInt64(sizeOf(Signature[0])), /*Writes=*/true);
    } else if (Result) {
      Sources From = Values.of(Result);
      From.add(Values.choosing(*Return->getParent()));
      ReturnSteps[Return] =
          emitStep(Builder, Site, From, Values.bitsOf(Result->getType()));
    } else {
      return;
    }
    addContents(Returned, Values, /*Writes=*/InMemory != F.arg_end());
  }

  /// The stack has the labels of earlier calls. They matter where code without
  /// hooks writes the variable, or where a user's function leaves some unset.
  void forgetOldLabels(AllocaInst &Slot) {
    bool IsExposed = any_of(Slot.users(), [&](const User *U) {
      const auto &Use = *cast<Instruction>(U);
      const auto *Call = dyn_cast<CallBase>(U);
      if (!isProgramCode(Use) || Use.isLifetimeStartOrEnd())
        return false;
      return (IsSelected && !isa<CastInst>(Use)) ||
             (Call && !Call->getIntrinsicID() &&
              (!Call->getCalledFunction() ||
               Call->getCalledFunction()->isDeclaration()));
    });
    if (!IsExposed || Values.labelSlotOf(&Slot) || Slot.getAddressSpace() != 0)
      return;
    SmallVector<Instruction *> Starts;
    for (User *U : Slot.users())
      if (auto *Start = dyn_cast<IntrinsicInst>(U);
          Start && Start->getIntrinsicID() == Intrinsic::lifetime_start)
        Starts.push_back(Start->getNextNode());
    if (Starts.empty())
      Starts.push_back(Slot.isStaticAlloca()
                           ? &*Slot.getParent()->getFirstNonPHIOrDbgOrAlloca()
                           : Slot.getNextNode());
    for (Instruction *Start : Starts) {
      // Static slots need not all come first.
      IRBuilder<> Builder(Start->getParent() == Slot.getParent() &&
                                  Start->comesBefore(&Slot)
                              ? Slot.getNextNode()
                              : Start);
      Value *Count =
          Builder.CreateZExtOrTrunc(Slot.getArraySize(), Builder.getInt64Ty());
      emitFlowHook(Builder, LSTRACE_DECLARED(flow_forget),
                   {&Slot, Builder.CreateMul(
                               Count, Builder.getInt64(
                                          F.getDataLayout().getTypeAllocSize(
                                              Slot.getAllocatedType())))});
    }
  }

  Function &F;
  KnownFunctions &Known;
  std::vector<Instruction *> Body;
  bool IsSelected;
  Registers Values;
  CallFlow Calls;
  /// The notes whose steps were made with their writes.
  DenseSet<const Instruction *> Made;
  DenseMap<const ReturnInst *, Value *> ReturnSteps;
  /// The note whose marker comes next.
  std::optional<StepNote> Noted;
  bool FollowsLine = false;
};

/// The hooks keep a function's temporaries in memory. If it has hundreds, as
/// the initializer of a large table does, jump threading copies the ends of
/// their lifetimes into the cleanup of each call, and the optimizer then takes
/// cubic time: 42 s for a map of 400 literals. Without those ends, the slots
/// only share less of the frame.
void dropManyCleanupLifetimes(Function &F) {
  constexpr size_t MostEnds = 200;
  SmallPtrSet<const BasicBlock *, 32> Normal = {&F.getEntryBlock()};
  for (SmallVector<const BasicBlock *> Next = {&F.getEntryBlock()};
       !Next.empty();)
    for (const BasicBlock *Each : successors(Next.pop_back_val()))
      if (!Each->isEHPad() && Normal.insert(Each).second)
        Next.push_back(Each);
  SmallVector<Instruction *> Ends;
  for (BasicBlock &Block : F)
    if (!Normal.contains(&Block))
      for (Instruction &I : Block)
        if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
            Call && Call->getIntrinsicID() == Intrinsic::lifetime_end)
          Ends.push_back(&I);
  if (Ends.size() > MostEnds)
    for (Instruction *Each : Ends)
      Each->eraseFromParent();
}

/// What a global holds at first is a constant, and does not come from outside.
void defineGlobals(Module &M) {
  // A large one would take memory for labels that it may never need.
  constexpr uint64_t MaxSize = 4096;
  SmallVector<std::pair<GlobalVariable *, uint64_t>> Defined;
  for (GlobalVariable &Global : M.globals()) {
    if (Global.isDeclarationForLinker() || Global.isConstant() ||
        Global.isThreadLocal() || Global.hasSection() ||
        Global.hasPrivateLinkage() || Global.hasAppendingLinkage() ||
        Global.getAddressSpace() != 0)
      continue;
    if (uint64_t Size =
            M.getDataLayout().getTypeAllocSize(Global.getValueType());
        Size <= MaxSize)
      Defined.emplace_back(&Global, Size);
  }
  Function *Constructor = createSanitizerCtor(M, "lstrace.flow.globals");
  IRBuilder<> Builder(Constructor->getEntryBlock().getTerminator());
  emitHook(Builder, LSTRACE_DECLARED(flow_start));
  for (auto [Global, Size] : Defined)
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_define),
                 {Global, Builder.getInt64(Size)});
  appendToGlobalCtors(M, Constructor, /*Priority=*/1);
}

} // namespace

PreservedAnalyses FlowPass::run(Module &M, ModuleAnalysisManager &) {
  if (M.getNamedMetadata(DoneMetadata) ||
      !isSupported(Triple(M.getTargetTriple())))
    return PreservedAnalyses::all();
  M.getOrInsertNamedMetadata(DoneMetadata);
  KnownFunctions Known;
  Known.nameIndirectCalls(M);
  for (Function &F : M) {
    if (F.isDeclaration() || !whyNoHooks(F).empty() || Known.standsFor(F))
      continue;
    FunctionFlow(F, Known).instrument();
    dropManyCleanupLifetimes(F);
    widenEffects(F);
  }
  if (Function *Notes = M.getFunction(StepNote::Symbol)) {
    for (User *Note : make_early_inc_range(Notes->users()))
      cast<Instruction>(Note)->eraseFromParent();
    Notes->eraseFromParent();
  }
  defineGlobals(M);
  return PreservedAnalyses::none();
}

} // namespace lstrace

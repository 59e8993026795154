#include "flow/Calls.h"

#include "CalleeName.h"
#include "flow/UnknownCalls.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using lstrace::format::ArgumentClass, lstrace::format::PassedLabels,
    lstrace::format::VariadicArgument;

namespace lstrace {
namespace {

/// The thread's PassedLabels, at one place in the code: a coroutine may be on
/// another thread at the next.
class Passed {
public:
  explicit Passed(IRBuilderBase &Builder) : Builder(Builder) {
    Module &M = *Builder.GetInsertBlock()->getModule();
    auto *Global = cast<GlobalVariable>(M.getOrInsertGlobal(
        PassedLabelsSymbol,
        ArrayType::get(Builder.getInt64Ty(), sizeof(PassedLabels) / 8)));
    Global->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    Start = Builder.CreateThreadLocalAddress(Global);
  }

  Value *load(size_t Offset) {
    return unsanitized(Builder.CreateLoad(Builder.getInt64Ty(), at(Offset)));
  }
  void store(size_t Offset, Value *Word) {
    unsanitized(Builder.CreateStore(Word, at(Offset)));
  }
  /// Leaves 0, which names no function.
  Value *take(size_t Offset) {
    Value *Word = load(Offset);
    store(Offset, Builder.getInt64(0));
    return Word;
  }

  /// Nobody reads it again. Once a call is inlined, this store makes the one
  /// that passed the label dead, and perhaps the label too.
  Value *takeLabel(size_t Offset) {
    Value *Word = load(Offset);
    store(Offset, Builder.getInt64(SpentLabel));
    return Word;
  }

  static size_t argument(unsigned Index) {
    return offsetof(PassedLabels, Arguments) + Index * sizeof(format::Label);
  }

private:
  Value *at(size_t Offset) {
    return Builder.CreateInBoundsPtrAdd(Start, Builder.getInt64(Offset));
  }

  IRBuilderBase &Builder;
  Value *Start;
};

} // namespace

/// Not its address: a function that is always inlined may have none.
static Value *nameOf(IRBuilderBase &Builder, StringRef Symbol) {
  return Builder.getInt64(xxh3_64bits(Symbol));
}

static bool mayBeCalledIndirectly(const Function &F) {
  return F.hasAddressTaken() ||
         !(F.hasLocalLinkage() || F.hasAvailableExternallyLinkage() ||
           F.hasFnAttribute(Attribute::AlwaysInline));
}

static bool takesPointer(const Function &F) {
  return any_of(F.args(), [](const Argument &Parameter) {
    return Parameter.getType()->isPointerTy();
  });
}

static bool mayLackFlow(const CallBase &Call) {
  const Function *Target = Call.getCalledFunction();
  return !Target || Target->isDeclarationForLinker();
}

static constexpr size_t ContextOffset = offsetof(PassedLabels, Context);

Source contextOf(IRBuilderBase &Builder) {
  return {Passed(Builder).load(ContextOffset), 0, 1, SourceRole::Context};
}

void startEmptyContext(IRBuilderBase &Builder) {
  Value *Node = emitFlowHook(Builder, LSTRACE_DECLARED(flow_empty_node), {});
  Passed(Builder).store(ContextOffset, Node);
}

void passCondition(IRBuilderBase &Builder, Registers &Values) {
  Value *Chosen = Values.encodeCondition(Builder);
  Passed(Builder).store(offsetof(PassedLabels, Chosen), Chosen);
}

/// Unselected code that has called back, such as a sort, goes on in the context
/// of its own caller.
static void restoreContextOnReturn(Function &F) {
  IRBuilder<> Builder(F.getContext());
  Builder.SetInsertPointPastAllocas(&F);
  Value *Callers = Passed(Builder).load(ContextOffset);
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()) &&
        !Block.getTerminatingMustTailCall()) {
      Builder.SetInsertPoint(Block.getTerminator());
      Passed(Builder).store(ContextOffset, Callers);
    }
}

void CallFlow::makeCallStep(const Marker &Line) {
  Sources Handed;
  if (auto *Call = dyn_cast<CallBase>(Line.Call->getNextNode())) {
    const Function *Target = Call->getCalledFunction();
    bool IsTraced = Target && Target->hasFnAttribute(TracedAttribute);
    for (const Use &Each : Call->args())
      if (!IsTraced ||
          (Each.getOperandNo() < Target->arg_size() &&
           Target->getArg(Each.getOperandNo())->getName() == "this"))
        Handed.add(Values.of(Each));
  }
  Handed.add(Values.choosing(*Line.Call->getParent()));
  IRBuilder<> Builder(Line.Call);
  auto Site = uint32_t(cast<ConstantInt>(Line.site())->getZExtValue());
  Passed(Builder).store(ContextOffset, emitNode(Builder, {Site}, Handed.All));
}

CallFlow::CallFlow(Function &F, Registers &Values) : F(F), Values(Values) {
  if (Values.isSelected() && !F.isPresplitCoroutine())
    restoreContextOnReturn(F);
  if (F.arg_empty() && !F.isVarArg() && F.getReturnType()->isVoidTy())
    return;
  IRBuilder<> Builder(F.getContext());
  Builder.SetInsertPointPastAllocas(&F);
  // This comes first, as the code below takes the function's address.
  bool MayBeCalledBack = F.hasAddressTaken() && takesPointer(F);
  Passed Labels(Builder);
  Value *Nothing = Builder.getInt64(format::OutsideLabel);
  // The name is read last, so that a signal handler in between makes it void.
  SmallVector<Value *> Loaded(F.arg_size(), Nothing);
  for (unsigned Index = 0;
       Index < std::min<size_t>(F.arg_size(), PassedLabels::MaxArguments);
       ++Index)
    Loaded[Index] = Labels.takeLabel(Passed::argument(Index));
  if (F.isVarArg())
    Variadics = Labels.take(offsetof(PassedLabels, Variadics));
  Value *Given = Labels.take(offsetof(PassedLabels, Callee));
  Value *IsOurs = Builder.CreateICmpEQ(Given, nameOf(Builder, F.getName()));
  if (mayBeCalledIndirectly(F))
    IsOurs = Builder.CreateOr(
        IsOurs, Builder.CreateICmpEQ(
                    Given, Builder.CreatePtrToInt(&F, Builder.getInt64Ty())));
  Name = Builder.CreateSelect(IsOurs, Given, Builder.getInt64(0));
  // A name that nothing has taken is that of a function without flow.
  if (MayBeCalledBack)
    emitFlowHook(Builder, LSTRACE_DECLARED(flow_entered),
                 Builder.CreateZExt(Builder.CreateICmpNE(Given, Name),
                                    Builder.getInt32Ty()));
  if (Variadics)
    Variadics = Builder.CreateIntToPtr(
        Builder.CreateSelect(IsOurs, Variadics, Builder.getInt64(0)),
        Builder.getPtrTy());
  for (auto [Parameter, Word] : zip(F.args(), Loaded)) {
    Value *Label = Builder.CreateSelect(IsOurs, Word, Nothing);
    if (Type *Copied = Parameter.getParamByValType())
      emitFlowHook(Builder, LSTRACE_DECLARED(flow_copy),
                   {&Parameter,
                    Builder.CreateIntToPtr(Label, Builder.getPtrTy()),
                    Builder.getInt64(format::ConstantLabel),
                    Builder.getInt64(Values.bitsOf(Copied) / 8)});
    else
      Values.define(Parameter,
                    Sources::of(Label, Values.bitsOf(Parameter.getType())));
  }
}

void CallFlow::passThrough(CallBase &Call) {
  bool HasResult = !Call.getType()->isVoidTy();
  if (Call.arg_empty() && !HasResult)
    return;
  IRBuilder<> Builder(&Call);
  SmallVector<Value *> Arguments;
  for (unsigned Index = 0;
       Index < std::min<size_t>(Call.getFunctionType()->getNumParams(),
                                PassedLabels::MaxArguments);
       ++Index) {
    Value *Argument = Call.getArgOperand(Index);
    Arguments.push_back(
        Call.isByValArgument(Index)
            ? Builder.CreatePtrToInt(Argument, Builder.getInt64Ty())
            : Values.labelOf(Builder, Argument));
  }
  Value *Callee = calleeName(Call).empty()
                      ? Builder.CreatePtrToInt(Call.getCalledOperand(),
                                               Builder.getInt64Ty())
                      : nameOf(Builder, calleeName(Call));
  Value *List = Call.getFunctionType()->isVarArg() && !Call.isMustTailCall()
                    ? listVariadics(Builder, Call)
                    : nullptr;
  Passed Before(Builder);
  if (mayLackFlow(Call))
    Before.store(offsetof(PassedLabels, Stack),
                 unsanitized(Builder.CreateStackSave()));
  if (List)
    Before.store(offsetof(PassedLabels, Variadics), List);
  Before.store(offsetof(PassedLabels, Callee), Callee);
  for (auto [Index, Label] : enumerate(Arguments))
    Before.store(Passed::argument(Index), Label);
  if (!Call.isMustTailCall() && !Call.doesNotReturn())
    takeResult(Call, Callee);
}

void CallFlow::takeResult(CallBase &Call, Value *Callee) {
  bool MayBeOutside = mayLackFlow(Call);
  SmallVector<unsigned> Handed;
  if (MayBeOutside)
    Handed = writableArguments(Call);
  if (Call.use_empty() && Handed.empty())
    return;
  BuilderAfter Builder(Call);
  Passed After(Builder);
  Value *Result = Call.use_empty()
                      ? Builder.getInt64(format::OutsideLabel)
                      : After.takeLabel(offsetof(PassedLabels, Result));
  Value *IsTheirs = Builder.CreateICmpEQ(
      After.take(offsetof(PassedLabels, Returner)), Callee);
  Value *Origin = Builder.getInt64(format::OutsideLabel);
  if (MayBeOutside)
    Origin = emitOrigin(Builder, Call, /*IsKnown=*/false);
  for (unsigned Index : Handed)
    voidArgument(Builder, Call, Index, Origin);
  auto *Label =
      cast<SelectInst>(Builder.CreateSelect(IsTheirs, Result, Origin));
  if (MayBeOutside)
    Fallbacks.push_back({cast<Instruction>(Origin), Label});
  if (!Call.use_empty())
    Values.define(Call, Sources::of(Label, Values.bitsOf(Call.getType())));
}

void CallFlow::finish() {
  // Backwards, since splitting a block moves all that follows.
  for (auto [Origin, Label] : reverse(Fallbacks)) {
    BasicBlock *Head = Origin->getParent();
    BasicBlock *Outside = SplitBlock(Head, Origin);
    BasicBlock *Tail = SplitBlock(Outside, Label);
    IRBuilder<> Builder(Head->getTerminator());
    Builder.CreateCondBr(Label->getCondition(), Tail, Outside,
                         MDBuilder(F.getContext()).createLikelyBranchWeights());
    Head->getTerminator()->eraseFromParent();
    Builder.SetInsertPoint(&Tail->front());
    PHINode *Either = Builder.CreatePHI(Label->getType(), 2);
    Either->addIncoming(Label->getTrueValue(), Head);
    Either->addIncoming(Origin, Outside);
    Label->replaceAllUsesWith(Either);
    Label->eraseFromParent();
  }
}

void CallFlow::leave(ReturnInst &Return, Value *Label) {
  // A caller that cannot see this function asks whether it has flow, to know if
  // what it has handed over keeps its labels.
  bool IsAsked = mayBeCalledIndirectly(F) || F.hasAvailableExternallyLinkage();
  if (!Label && !(IsAsked && takesPointer(F)))
    return;
  IRBuilder<> Builder(&Return);
  Passed Labels(Builder);
  // A coroutine's frame, which would hold `Name`, may be gone by now.
  Labels.store(offsetof(PassedLabels, Returner),
               F.isPresplitCoroutine() ? nameOf(Builder, F.getName()) : Name);
  if (Return.getReturnValue())
    Labels.store(offsetof(PassedLabels, Result),
                 Label ? Label : Builder.getInt64(format::OutsideLabel));
}

static ArgumentClass classOf(const CallBase &Call, unsigned Index) {
  Type *Kind = Call.getArgOperand(Index)->getType();
  if (Call.isByValArgument(Index))
    return Call.getParamAlign(Index).valueOrOne() <= sizeof(uint64_t)
               ? ArgumentClass::Struct
               : ArgumentClass::Other;
  if (Kind->isX86_FP80Ty())
    return ArgumentClass::LongDouble;
  if (Kind->isFloatingPointTy())
    return ArgumentClass::Float;
  return Kind->isIntOrPtrTy() && Kind->getScalarSizeInBits() <= 64
             ? ArgumentClass::Integer
             : ArgumentClass::Other;
}

Value *CallFlow::listVariadics(IRBuilderBase &Builder, CallBase &Call) {
  unsigned First = Call.getFunctionType()->getNumParams();
  constexpr size_t WordsOfEach = sizeof(VariadicArgument) / sizeof(uint64_t);
  auto *Needed = ArrayType::get(Builder.getInt64Ty(),
                                WordsOfEach * (Call.arg_size() - First) + 1);
  if (!VariadicsOfCall)
    VariadicsOfCall =
        IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Needed);
  else if (VariadicsOfCall->getAllocatedType()->getArrayNumElements() <
           Needed->getNumElements())
    VariadicsOfCall->setAllocatedType(Needed);
  unsigned Words = 0;
  auto Append = [&](Value *Word) {
    unsanitized(Builder.CreateStore(
        Word, Builder.CreateConstGEP1_32(Builder.getInt64Ty(), VariadicsOfCall,
                                         Words++)));
  };
  for (unsigned Index = First; Index < Call.arg_size(); ++Index) {
    Value *Argument = Call.getArgOperand(Index);
    Type *Copied = Call.getParamByValType(Index);
    uint64_t Size = Values.bitsOf(Copied ? Copied : Argument->getType()) / 8;
    Append(Builder.getInt64(uint32_t(classOf(Call, Index)) | Size << 32));
    Append(Copied ? Argument : Values.labelOf(Builder, Argument));
  }
  Append(Builder.getInt64(uint32_t(ArgumentClass::End)));
  return VariadicsOfCall;
}

void CallFlow::labelVariadics(CallBase &Start) {
  // Another calling convention has another va_list.
  if (F.getCallingConv() != CallingConv::C)
    return;
  IRBuilder<> Builder(Start.getNextNode());
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_va_start),
               {Start.getArgOperand(0), Variadics}, Reads::Anything);
}

} // namespace lstrace

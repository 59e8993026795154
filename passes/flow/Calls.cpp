#include "flow/Calls.h"

#include "CalleeName.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using lstrace::format::PassedLabels;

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
    return Builder.CreatePtrAdd(Start, Builder.getInt64(Offset));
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

static constexpr size_t ContextOffset = offsetof(PassedLabels, Context);

Source contextOf(IRBuilderBase &Builder) {
  return {Passed(Builder).load(ContextOffset), 0, 1, SourceRole::Context};
}

void addContext(IRBuilderBase &Builder, Value *Address, Value *Size) {
  emitFlowHook(Builder, LSTRACE_DECLARED(flow_step),
               {Address, Builder.CreateZExt(Size, Builder.getInt64Ty()),
                Builder.getInt32(format::FlowTag::NoSite),
                /*Writes=*/Builder.getInt32(1), Builder.getInt64(0),
                encode(Builder, contextOf(Builder))});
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

CallFlow::CallFlow(Function &F, Registers &Values) : Values(Values) {
  if (Values.isSelected() && !F.isPresplitCoroutine())
    restoreContextOnReturn(F);
  if (F.arg_empty() && F.getReturnType()->isVoidTy())
    return;
  IRBuilder<> Builder(F.getContext());
  Builder.SetInsertPointPastAllocas(&F);
  Passed Labels(Builder);
  Value *Nothing = Builder.getInt64(format::OutsideLabel);
  // The name is read last, so that a signal handler in between makes it void.
  SmallVector<Value *> Loaded(F.arg_size(), Nothing);
  for (unsigned Index = 0;
       Index < std::min<size_t>(F.arg_size(), PassedLabels::MaxArguments);
       ++Index)
    Loaded[Index] = Labels.takeLabel(Passed::argument(Index));
  Value *Given = Labels.take(offsetof(PassedLabels, Callee));
  Value *IsOurs = Builder.CreateICmpEQ(Given, nameOf(Builder, F.getName()));
  if (mayBeCalledIndirectly(F))
    IsOurs = Builder.CreateOr(
        IsOurs, Builder.CreateICmpEQ(
                    Given, Builder.CreatePtrToInt(&F, Builder.getInt64Ty())));
  Name = Builder.CreateSelect(IsOurs, Given, Builder.getInt64(0));
  for (auto [Parameter, Word] : zip(F.args(), Loaded)) {
    Value *Label = Builder.CreateSelect(IsOurs, Word, Nothing);
    if (Type *Copied = Parameter.getParamByValType())
      emitFlowHook(Builder, LSTRACE_DECLARED(flow_copy),
                   {&Parameter,
                    Builder.CreateIntToPtr(Label, Builder.getPtrTy()),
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
  Passed Before(Builder);
  Before.store(offsetof(PassedLabels, Callee), Callee);
  for (auto [Index, Label] : enumerate(Arguments))
    Before.store(Passed::argument(Index), Label);
  if (!HasResult || Call.isMustTailCall() || Call.doesNotReturn())
    return;

  BuilderAfter Next(Call);
  Passed After(Next);
  Value *Result = After.takeLabel(offsetof(PassedLabels, Result));
  Value *IsTheirs =
      Next.CreateICmpEQ(After.take(offsetof(PassedLabels, Returner)), Callee);
  Values.define(
      Call, Sources::of(Next.CreateSelect(IsTheirs, Result,
                                          Next.getInt64(format::OutsideLabel)),
                        Values.bitsOf(Call.getType())));
}

void CallFlow::giveResult(ReturnInst &Return, Value *Label) {
  IRBuilder<> Builder(&Return);
  Passed Labels(Builder);
  Labels.store(offsetof(PassedLabels, Returner), Name);
  Labels.store(offsetof(PassedLabels, Result), Label);
}

} // namespace lstrace

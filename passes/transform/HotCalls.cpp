#include "transform/HotCalls.h"

#include "CalleeName.h"
#include "HookCalls.h"
#include "Markers.h"
#include "Traceable.h"
#include "format/Hooks.h"
#include "selection/HotFunctions.h"
#include "transform/FunctionBody.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace lstrace {

SmallVector<HotCalls::Written, 1>
HotCalls::writtenBy(const CallBase &Call, const CallEffect &Effect) {
  if (Effect.IsHavoc)
    return {Written()};
  SmallVector<Written, 1> Memory;
  for (const Use &Operand : Call.args()) {
    unsigned Number = Operand.getOperandNo();
    std::optional<ByteRange> Bytes = Effect.argument(Number).Written;
    // The caller compares its own locals, as it does after any call.
    if (!Bytes || !Operand->getType()->isPointerTy() ||
        Call.isByValArgument(Number) ||
        isa<AllocaInst>(getUnderlyingObject(Operand)))
      continue;
    int64_t Size = Bytes->End - Bytes->Start;
    if (Size > INT32_MAX)
      return {Written()};
    if (Size > 0)
      Memory.push_back({Number, Bytes->Start, Size});
  }
  return Memory;
}

void HotCalls::find(Function &Traced, CalleeSummaries &Callees) {
  for (Instruction &I : instructions(Traced))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && callsHotFunction(*Call)) {
      const CallEffect &Effect = Callees.of(*Call);
      if (auto Memory = writtenBy(*Call, Effect); !Memory.empty())
        Calls.push_back({Call, std::move(Memory), Effect.NeedsLine});
    }
}

void HotCalls::mark(SymbolTable &Symbols) const {
  if (Calls.empty())
    return;
  // With this flag, the objects in the memory stay, and may have changed.
  // The event belongs to no call, so all share a site, and each has a tracker
  // that nothing else uses.
  format::SiteId Site =
      Symbols.site({format::EventKind::Allocate, format::SiteIsFromElsewhere});
  for (const HotCall &Each : Calls) {
    auto &Call = *cast<CallBase>(Each.Call);
    BasicBlock &Entry = Call.getFunction()->getEntryBlock();
    auto MarkBefore = [&](Instruction *Next, const Written &Memory) {
      IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
      Value *Unused = Builder.CreateAlloca(Builder.getInt64Ty());
      Builder.SetInsertPoint(Next);
      Value *Address =
          Memory.Size
              ? Builder.CreatePtrAdd(Call.getArgOperand(Memory.Argument),
                                     Builder.getInt64(Memory.Offset))
              : Constant::getNullValue(Builder.getPtrTy());
      emitMarker(Builder, MarkerEvent::Allocate, ValueForm::None, Unused,
                 Builder.getInt32(Site),
                 {Address, Builder.getInt64(Memory.Size)});
    };
    // The mark before the call is for a program that ends within it.
    Instruction *After = Each.MayRunTracedCode ? pointAfter(Call) : nullptr;
    for (const Written &Memory : Each.Memory) {
      MarkBefore(&Call, Memory);
      if (After)
        MarkBefore(After, Memory);
    }
  }
}

/// The hook is given the traced call that was current at the `setjmp`.
static void noteLanding(CallBase &Setjmp, Instruction &After) {
  Module &M = *Setjmp.getModule();
  IRBuilder<> Builder(&Setjmp.getFunction()->getEntryBlock().front());
  Value *Tracker = Builder.CreateAlloca(ArrayType::get(
      Builder.getInt64Ty(), sizeof(format::Tracker) / sizeof(uint64_t)));
  auto *Thread = cast<GlobalVariable>(
      M.getOrInsertGlobal(LSTRACE_HOOK_PREFIX "thread", Builder.getInt8Ty()));
  Thread->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  Builder.SetInsertPoint(&Setjmp);
  Value *Current = unsanitized(Builder.CreateLoad(
      Builder.getInt64Ty(),
      Builder.CreatePtrAdd(Builder.CreateThreadLocalAddress(Thread),
                           Builder.getInt64(LSTRACE_THREAD_CURRENT)),
      /*isVolatile=*/true));
  unsanitized(Builder.CreateStore(Current, Tracker, /*isVolatile=*/true));
  Builder.SetInsertPoint(&After);
  emitHook(Builder, LSTRACE_DECLARED(after_setjmp), Tracker);
}

bool noteLandingsInHotFunctions(Module &M) {
  SmallVector<CallBase *> Setjmps;
  for (Function &F : M)
    if (F.hasFnAttribute(HotAttribute) && whyNoHooks(F).empty())
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call && calleeName(I).contains("setjmp") &&
            (Call->hasFnAttr(Attribute::ReturnsTwice) ||
             Call->getIntrinsicID()))
          Setjmps.push_back(Call);
  if (Setjmps.empty() || !isSupported(Triple(M.getTargetTriple())))
    return false;
  for (CallBase *Each : Setjmps)
    if (Instruction *After = pointAfter(*Each))
      noteLanding(*Each, *After);
  return true;
}

} // namespace lstrace

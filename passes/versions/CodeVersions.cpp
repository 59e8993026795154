#include "versions/CodeVersions.h"

#include "Markers.h"
#include "versions/InlinedVersions.h"
#include "versions/LastingLoops.h"
#include "versions/SwitchTable.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace lstrace {

using format::Switch;

static constexpr StringLiteral KeepsCheckAttribute = "lstrace-keeps-check";

static bool hasByValueArgument(const Function &F) {
  return any_of(F.args(),
                std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr));
}

/// A second copy of a named label would not assemble.
static bool definesLabel(const Instruction &I) {
  static const Regex Label("(^|[\n;])[ \t]*[A-Za-z_.][A-Za-z0-9_.]*:");
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->isInlineAsm() &&
         Label.match(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
}

static bool canBeCopied(const Function &F) {
  // Only a `musttail` call forwards `...`, and it cannot copy arguments.
  if (F.isVarArg() && hasByValueArgument(F))
    return false;
  // A computed goto's table points into the original.
  return none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         none_of(instructions(F), definesLabel);
}

/// LLVM inlines the one call of a static function, but cannot tell that a copy
/// stands for one. So that call is forced, if LLVM would have no objection.
static bool inlinesItsOneCall(const Function &F) {
  constexpr unsigned MaxInstructions = 3000;
  constexpr uint64_t MaxLocalSize = 1024;
  const auto *Call =
      F.hasOneUse() ? dyn_cast<CallBase>(F.user_back()) : nullptr;
  if (!Call || !F.hasLocalLinkage() || Call->isNoInline() ||
      F.isPresplitCoroutine() || F.getInstructionCount() > MaxInstructions)
    return false;
  const Function &Caller = *Call->getFunction();
  auto IsLarge = [&F](const Instruction &I) {
    const auto *Local = dyn_cast<AllocaInst>(&I);
    return Local &&
           (!Local->isStaticAlloca() ||
            *Local->getAllocationSize(F.getDataLayout()) > MaxLocalSize);
  };
  return AttributeFuncs::areInlineCompatible(Caller, F) &&
         !Caller.hasOptNone() &&
         Caller.getFnAttribute("target-features") ==
             F.getFnAttribute("target-features") &&
         none_of(instructions(F), IsLarge);
}

static Function *copyOf(Function &F) {
  ValueToValueMapTy Map;
  return CloneFunction(&F, Map);
}

static void nameAfter(Function &Version, const Function &Entry,
                      StringRef Suffix) {
  Version.setName(Entry.getName() + "." + Suffix);
  Version.setComdat(nullptr);
}

/// For a version that only runs while something is switched on.
static void setAside(Function &Version) {
  Version.setLinkage(GlobalValue::InternalLinkage);
  Version.removeFnAttr(Attribute::Hot);
  Version.addFnAttr(Attribute::Cold);
  if (!Version.hasFnAttribute(Attribute::AlwaysInline))
    Version.addFnAttr(Attribute::NoInline);
}

/// Gives `Entry` the symbol and the users of `Traced`.
static void takePlace(Function &Entry, Function &Traced) {
  Entry.takeName(&Traced);
  Entry.setComdat(Traced.getComdat());
  // What `const` and `pure` promise does not hold for the traced version.
  Entry.removeFnAttr(Attribute::Memory);
  Entry.removeFnAttr(Attribute::Speculatable);
  Traced.replaceAllUsesWith(&Entry);
  nameAfter(Traced, Entry, format::TracedSuffix);
  setAside(Traced);
}

static IRBuilder<> atEntry(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  return {&Entry, Entry.getFirstNonPHIOrDbgOrAlloca()};
}

static Instruction *splitRarely(Value *Condition, Instruction *Before,
                                bool LeavesFunction) {
  return SplitBlockAndInsertIfThen(
      Condition, Before, LeavesFunction,
      MDBuilder(Before->getContext()).createUnlikelyBranchWeights());
}

/// Elsewhere the optimizer makes the call a jump. It cannot be forced on every
/// function: LLVM breaks a `musttail` call when it turns recursion into a loop.
static bool needsMustTail(const Function &F) {
  if (hasByValueArgument(F) || F.isPresplitCoroutine())
    return false;
  return F.isVarArg() || F.hasOptNone() ||
         any_of(F, [](const BasicBlock &Block) {
           return Block.getTerminatingMustTailCall();
         });
}

/// Makes `From` hand its call to `To` unless `Flag` is 0.
static void divert(Function &From, Function &To, const SwitchField &Flag) {
  IRBuilder<> Builder = atEntry(From);
  Builder.SetCurrentDebugLocation({});
  Value *IsSet = Builder.CreateIsNotNull(Flag.load(Builder));
  Instruction *End = splitRarely(IsSet, &*Builder.GetInsertPoint(), true);
  Builder.SetInsertPoint(End);
  if (DISubprogram *Scope = From.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(From.getContext(), 0, 0, Scope));

  CallInst *Call = Builder.CreateCall(
      &To, to_vector_of<Value *>(make_pointer_range(From.args())));
  Call->setCallingConv(To.getCallingConv());
  Call->setAttributes(To.getAttributes().removeFnAttributes(To.getContext()));
  // A check must not keep a function from being inlined. This also pays for the
  // load, the comparison and the branch.
  Call->addFnAttr(Attribute::get(From.getContext(), "call-inline-cost", "-15"));
  if (From.hasFnAttribute(Attribute::StrictFP))
    Call->addFnAttr(Attribute::StrictFP);
  if (needsMustTail(From))
    Call->setTailCallKind(CallInst::TCK_MustTail);
  if (Call->getType()->isVoidTy())
    Builder.CreateRetVoid();
  else
    Builder.CreateRet(Call);
  End->eraseFromParent();
}

/// Makes the requested version active. Threads then share the line unwritten.
static void noteEntry(Instruction *Before, const SwitchTable &Table,
                      unsigned Index) {
  IRBuilder<> Builder(Before);
  SwitchField Entered = Table.field(Index, offsetof(Switch, Entered));
  Value *Version = Table.field(Index, offsetof(Switch, Version)).load(Builder);
  Value *IsNew = Builder.CreateICmpNE(Entered.load(Builder), Version);
  Builder.SetInsertPoint(splitRarely(IsNew, Before, false));
  Entered.store(Builder, Version);
}

/// One body serves as both versions. A call reads its switch once, on entry.
static void checkAtEachMarker(Function &F, const SwitchTable &Table,
                              unsigned Index) {
  SmallVector<Instruction *> Recording;
  for (Instruction &I : instructions(F)) {
    if ((Marker::of(I) || isHook(I)) && I.use_empty())
      Recording.push_back(&I);
    // Else jump threading and tail duplication would copy it with a check.
    if (definesLabel(I))
      cast<CallBase>(I).setConvergent();
  }
  IRBuilder<> Builder = atEntry(F);
  Value *IsOn = Builder.CreateIsNotNull(
      Table.field(Index, offsetof(Switch, IsOn)).load(Builder));
  noteEntry(splitRarely(IsOn, &*Builder.GetInsertPoint(), false), Table, Index);
  for (Instruction *Call : Recording) {
    Instruction *End = splitRarely(IsOn, Call, false);
    Call->moveBefore(*End->getParent(), End->getIterator());
  }
}

static void markLastingCalls(Function &F) {
  for (BasicBlock *Block : blocksOfLastingLoops(F))
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->addFnAttr(Attribute::get(F.getContext(), KeepsCheckAttribute));
}

CodeVersions::CodeVersions(const Selection &Selected) {
  for (Function *F : Selected.Traced)
    Functions.push_back(
        {F, Selected.Annotated.contains(F), inlinesItsOneCall(*F)});
  for (Versions &Each : Functions)
    if (canBeCopied(*Each.Traced))
      Each.Entry = copyOf(*Each.Traced);
}

/// Whether version 0 may inline it without its check.
bool CodeVersions::Versions::wantsPlainCopy() const {
  return !IsAlwaysChecked && !Entry->isInterposable() &&
         !Entry->hasFnAttribute(Attribute::NoInline);
}

void CodeVersions::routeCalls() {
  DenseMap<const Function *, Versions *> ByEntry;
  for (Versions &Each : Functions)
    if (Each.Entry)
      ByEntry[Each.Entry] = &Each;
  auto ForEachCall = [&](Function *Caller, auto Visit) {
    if (!Caller)
      return;
    for (Instruction &I : instructions(Caller))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Versions *Callee = ByEntry.lookup(Call->getCalledFunction()))
          Visit(*Call, *Callee);
  };
  auto GoesToPlainCopy = [](const CallBase &Call, const Versions &Callee) {
    return Callee.wantsPlainCopy() && !Call.hasFnAttr(KeepsCheckAttribute);
  };

  for (Versions &Caller : Functions)
    if (Caller.Entry)
      markLastingCalls(*Caller.Entry);
  for (Versions &Caller : Functions)
    ForEachCall(Caller.Entry, [&](CallBase &Call, Versions &Callee) {
      if (!GoesToPlainCopy(Call, Callee))
        return;
      if (!Caller.Relay)
        Caller.Relay = copyOf(*Caller.Entry);
      if (!Callee.Plain)
        Callee.Plain = copyOf(*Callee.Entry);
    });

  for (Versions &Caller : Functions) {
    if (!Caller.Entry)
      continue;
    for (Function *Fast : {Caller.Entry, Caller.Plain})
      ForEachCall(Fast, [&](CallBase &Call, Versions &Callee) {
        if (!GoesToPlainCopy(Call, Callee))
          return;
        Call.setCalledFunction(Callee.Plain);
        if (Callee.InlinesItsOneCall)
          Call.addFnAttr(Attribute::AlwaysInline);
      });
    // Inlining here would only copy version 0 once more.
    for (Function *Slow : {Caller.Relay, Caller.Traced})
      ForEachCall(Slow, [](CallBase &Call, Versions &) {
        if (!Call.hasFnAttr(Attribute::AlwaysInline))
          Call.setIsNoInline();
      });
  }
}

void CodeVersions::install(Module &M) {
  if (Functions.empty())
    return;
  SmallVector<Function *> Symbols;
  for (Versions &Each : Functions) {
    if (Each.Entry)
      takePlace(*Each.Entry, *Each.Traced);
    Symbols.push_back(Each.Entry ? Each.Entry : Each.Traced);
  }
  SwitchTable Table = SwitchTable::create(M, Symbols);
  routeCalls();

  for (auto [Index, Each] : enumerate(Functions)) {
    auto [Traced, IsAlwaysChecked, InlinesItsOneCall, Entry, Relay, Plain] =
        Each;
    if (!Entry) {
      checkAtEachMarker(*Traced, Table, Index);
      continue;
    }
    noteEntry(&*atEntry(*Traced).GetInsertPoint(), Table, Index);
    divert(*Entry, Relay ? *Relay : *Traced,
           Table.field(Index, offsetof(Switch, Diverted)));
    // The check would often push a small function into one more cache line.
    if (!Entry->hasOptSize())
      Entry->setAlignment(std::max(Entry->getAlign().valueOrOne(), Align(64)));
    if (Relay) {
      nameAfter(*Relay, *Entry, format::RelaySuffix);
      setAside(*Relay);
      divert(*Relay, *Traced, Table.field(Index, offsetof(Switch, IsOn)));
      addInlinedVersion(*Entry, {unsigned(Index), InlinedVersion::Check});
    }
    if (Plain) {
      nameAfter(*Plain, *Entry, format::PlainSuffix);
      Plain->setLinkage(GlobalValue::AvailableExternallyLinkage);
      addInlinedVersion(*Plain, {unsigned(Index), InlinedVersion::Copy});
    }
  }
}

} // namespace lstrace

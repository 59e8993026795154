#include "versions/InlinedVersions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace lstrace {

static constexpr StringLiteral MarkerName = "lstrace.holds";

using InlinedVersions = std::set<InlinedVersion>;

static void putInlinedVersions(Function &F, const InlinedVersions &All) {
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  Builder.SetCurrentDebugLocation({});
  FunctionCallee Marker = F.getParent()->getOrInsertFunction(
      MarkerName, FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/true));
  SmallVector<Value *> Operands;
  for (InlinedVersion Held : All)
    Operands.push_back(Builder.getInt32(Held.Index * 2 + Held.What));
  CallInst *Call = Builder.CreateCall(Marker, Operands);
  Call->setOnlyAccessesInaccessibleMemory();
  for (Attribute::AttrKind Kind : {Attribute::NoUnwind, Attribute::WillReturn,
                                   Attribute::NoCallback, Attribute::NoMerge})
    Call->addFnAttr(Kind);
  Call->addFnAttr(Attribute::get(F.getContext(), "call-inline-cost", "0"));
}

static InlinedVersions takeInlinedVersions(Function &F) {
  const Function *Marker = F.getParent()->getFunction(MarkerName);
  InlinedVersions All;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || Call->getCalledOperand() != Marker)
      continue;
    for (const Use &Operand : Call->args()) {
      unsigned Code = cast<ConstantInt>(Operand)->getZExtValue();
      All.insert({Code / 2, InlinedVersion::Kind(Code % 2)});
    }
    Call->eraseFromParent();
  }
  return All;
}

void addInlinedVersion(Function &F, InlinedVersion Held) {
  putInlinedVersions(F, {Held});
}

PreservedAnalyses MergeInlinedVersionsPass::run(Function &F,
                                                FunctionAnalysisManager &) {
  InlinedVersions All = takeInlinedVersions(F);
  if (All.empty())
    return PreservedAnalyses::all();
  putInlinedVersions(F, All);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

/// `F` and, if the optimizer made it from another function, those that lead to
/// it: a coroutine's piece or a specialization has no check of its own.
static SetVector<const Function *> waysInto(const Function &F) {
  SetVector<const Function *> Ways;
  Ways.insert(&F);
  for (size_t Next = 0; Next < Ways.size(); ++Next) {
    const Function &Reached = *Ways[Next];
    if (Reached.hasLocalLinkage() && Reached.getName().contains('.'))
      for (const User *Mention : Reached.users())
        if (const auto *I = dyn_cast<Instruction>(Mention))
          Ways.insert(I->getFunction());
  }
  return Ways;
}

std::vector<std::set<unsigned>> takeHosts(Module &M, unsigned Count) {
  std::map<const Function *, InlinedVersions> Held;
  for (Function &F : M)
    Held[&F] = takeInlinedVersions(F);
  if (Function *Marker = M.getFunction(MarkerName))
    Marker->eraseFromParent();

  std::vector<std::set<unsigned>> Hosts;
  for (unsigned Index = 0; Index < Count; ++Index)
    Hosts.push_back({Index});
  for (const Function &F : M)
    for (const Function *Way : waysInto(F))
      for (InlinedVersion Check : Held[Way])
        if (Check.What == InlinedVersion::Check)
          for (InlinedVersion Copy : Held[&F])
            if (Copy.What == InlinedVersion::Copy)
              Hosts[Copy.Index].insert(Check.Index);
  return Hosts;
}

} // namespace lstrace

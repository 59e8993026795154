#include "transform/AssertionEvents.h"

#include "Traceable.h"
#include "analysis/TestFrameworks.h"
#include "format/Evidence.h"
#include "transform/ValueProbes.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace lstrace {

void logCheckedOperands(Tracker &Call, CallBase &Made) {
  for (auto [Argument, Type] : checkedOperandsOf(Made, Call.Index))
    logCheck(Call, Argument, Type);
}

void addTestEvidence(Module &M, SymbolTable &Symbols, ModuleIndex &Index) {
  auto Tests = findTests(M, Index);
  for (Function &F : M) {
    if (auto Test = Tests.find(&F);
        Test != Tests.end() && F.hasFnAttribute(TracedAttribute))
      Symbols.nameTest(F, Test->second);
    if (!whyNoHooks(F).empty())
      continue;
    for (Instruction &I : instructions(F)) {
      auto *Made = dyn_cast<CallBase>(&I);
      if (!Made)
        continue;
      // A call's Line marker has to stay next to the call.
      Instruction *Before = I.getPrevNode();
      IRBuilder<> Builder(Before && Marker::of(*Before) ? Before : Made);
      if (Value *Fails = emitReportsFailure(Builder, *Made, Index))
        emitHook(
            Builder, LSTRACE_DECLARED(flow_trouble),
            {Builder.CreateZExt(Builder.CreateNot(Fails), Builder.getInt64Ty()),
             Builder.getInt32(uint32_t(format::Trouble::FailedCheck)),
             Builder.getInt32(0), Builder.getInt64(0), Builder.getInt64(0)});
    }
  }
}

} // namespace lstrace

#include "analysis/WriteEffectsPrinter.h"

#include "analysis/PartFinder.h"
#include "analysis/WriteEffects.h"
#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

static void print(const Regions &Written, const FunctionVariables &Variables) {
  SmallVector<std::string> Selectors;
  if (Written.Unknown)
    Selectors.push_back("havoc");
  for (const Variable &Local : Variables.all())
    for (const Region &Target : Written.Known) {
      int64_t Start =
          std::max<int64_t>(Target.Bytes.Start - int64_t(Local.Offset), 0);
      int64_t End = std::min<int64_t>(Target.Bytes.End - int64_t(Local.Offset),
                                      int64_t(sizeOf(Local.type())));
      if (Target.Base != Local.Storage || Start >= End)
        continue;
      Place Part = selectorOf(Local, Start, End - Start);
      std::string Path = Part.Root.Name;
      for (const PathStep &Member : Part.Steps)
        Path += "." + Member.Name;
      Selectors.push_back(Path + " : " + typeName(Part.Type, /*IsC=*/false));
    }
  outs() << ": " << (Selectors.empty() ? "nothing" : join(Selectors, ", "))
         << "\n";
}

PreservedAnalyses WriteEffectsPrinter::run(Module &M,
                                           ModuleAnalysisManager &Analyses) {
  auto &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Selection None;
  ModuleIndex Index(M, None);
  CalleeSummaries Callees(M, OfFunctions, None, /*IsDormant=*/false, Index);
  for (Function &F : M) {
    if (F.isDeclaration() || !F.getSubprogram())
      continue;
    outs() << "function " << functionName(F) << "\n";
    WriteEffects Effects(F, Callees);
    FunctionVariables Variables(
        F, OfFunctions.getResult<DominatorTreeAnalysis>(F));
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call))
        continue;
      const Function *Callee = Call->getCalledFunction();
      outs() << "  call " << (Callee ? functionName(*Callee) : "(indirect)");
      print(Effects.of(I), Variables);
    }
    for (const Loop *Each :
         OfFunctions.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      outs() << "  loop at line "
             << (Each->getStartLoc() ? Each->getStartLoc().getLine() : 0);
      print(Effects.of(*Each), Variables);
    }
  }
  return PreservedAnalyses::all();
}

} // namespace lstrace

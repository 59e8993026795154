#include "transform/Instrument.h"

#include "Diagnostics.h"
#include "selection/Annotations.h"
#include "transform/FunctionBody.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"
#include "versions/CodeVersions.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace lstrace {

/// They would keep functions and allocas alive, and are nobody else's business.
static bool eraseAnnotations(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::var_annotation)
      for (User *U : make_early_inc_range(F.users()))
        if (variableAnnotationOf(*cast<Instruction>(U)) !=
            Annotation::Foreign) {
          cast<Instruction>(U)->eraseFromParent();
          Changed = true;
        }

  GlobalVariable *All = M.getGlobalVariable(GlobalAnnotations);
  if (!All || !All->hasInitializer())
    return Changed;
  SmallVector<Constant *> Kept;
  for (Value *Entry : All->getInitializer()->operand_values())
    if (annotationOf(*cast<Constant>(Entry)) == Annotation::Foreign)
      Kept.push_back(cast<Constant>(Entry));
  if (Kept.size() == All->getInitializer()->getNumOperands())
    return Changed;
  if (!Kept.empty()) {
    Constant *Entries = ConstantArray::get(
        ArrayType::get(Kept.front()->getType(), Kept.size()), Kept);
    auto *Rest = new GlobalVariable(M, Entries->getType(), false,
                                    All->getLinkage(), Entries);
    Rest->setSection(All->getSection());
    Rest->takeName(All);
  }
  All->eraseFromParent();
  for (Function &F : M)
    F.removeDeadConstantUsers();
  return true;
}

static void remarkOn(const TracePlan &Plan) {
  const Function &F = Plan.F;
  if (!wantsRemarks(F))
    return;
  std::string Name = "'" + functionName(F) + "'";
  size_t Stores = 0;
  for (const Step &Each : Plan.Steps)
    Stores += Each.Writes.size();
  remark<OptimizationRemark>(
      F, "Traced",
      Name + " is traced: " + Twine(Plan.Variables.all().size()) +
          " variables, " + Twine(Stores) + " stores, " +
          Twine(Plan.ChecksKept) + " checks for changes");
  auto Missed = [&](const DILocalVariable &Info, const Twine &What) {
    remark<OptimizationRemarkMissed>(
        F, "Variable", "'" + Info.getName() + "' in " + Name + " " + What,
        DILocation::get(F.getContext(), Info.getLine(), 0, Info.getScope()));
  };
  for (auto [Info, Why] : Plan.Variables.Omitted)
    Missed(*Info, "is not traced: " + Why);
  for (const Variable &Local : Plan.Variables.all()) {
    const DIType *Type = stripped(Local.type());
    if (Type && Type->isForwardDecl() && !asLibraryType(Type))
      Missed(*Local.Info, "has no values: its type is only declared; compile "
                          "with -fstandalone-debug");
    else if (Plan.watchOf(Local) && sizeOf(Type) > format::MaxValueSize)
      Missed(*Local.Info, "is compared only in its first " +
                              Twine(format::MaxValueSize) + " bytes");
  }
}

/// A `const` or `pure` function now has effects, which must not be merged away.
static void widenEffects(Function &F) {
  F.removeFnAttr(Attribute::Memory);
  F.removeFnAttr(Attribute::Speculatable);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledOperand() == &F)
      Call->removeFnAttr(Attribute::Memory);
}

PreservedAnalyses InstrumentPass::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  if (M.getNamedMetadata(SymbolsMetadata))
    return PreservedAnalyses::all();
  Selection Selected = selectFunctions(M, Settings);
  // All are planned first, as a plan reads the bodies of the callees.
  std::deque<TracePlan> Plans;
  {
    // A dormant callee may well run untraced.
    const Selection &SurelyTraced = Settings.Dormant ? Selection() : Selected;
    CalleeSummaries Callees(
        M,
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager(),
        SurelyTraced);
    for (Function *F : Selected.Traced)
      remarkOn(Plans.emplace_back(*F, Callees, Settings.Prune));
  }
  if (Plans.empty())
    return eraseAnnotations(M) ? PreservedAnalyses::none()
                               : PreservedAnalyses::all();

  std::optional<CodeVersions> Versions;
  if (Settings.Dormant)
    Versions.emplace(Selected);
  SymbolTable Symbols(M, *Plans.front().F.getSubprogram()->getUnit());
  for (const TracePlan &Plan : Plans) {
    instrumentBody(Plan, Symbols);
    widenEffects(Plan.F);
    Plan.F.addFnAttr(TracedAttribute);
    if (Selected.Annotated.contains(&Plan.F))
      for (Instruction &I : instructions(Plan.F))
        if (std::optional<Marker> Found = Marker::of(I))
          Found->Call->addFnAttr(
              Attribute::get(M.getContext(), AnnotatedAttribute));
  }
  eraseAnnotations(M);
  Symbols.store();
  if (Versions)
    Versions->install(M);
  return PreservedAnalyses::none();
}

} // namespace lstrace

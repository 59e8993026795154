#include "transform/Instrument.h"

#include "Diagnostics.h"
#include "Traceable.h"
#include "analysis/PartFinder.h"
#include "analysis/SecretUses.h"
#include "selection/Annotations.h"
#include "transform/Allocations.h"
#include "transform/AssertionEvents.h"
#include "transform/FreshStack.h"
#include "transform/FunctionBody.h"
#include "transform/HotCalls.h"
#include "transform/InlineCosts.h"
#include "transform/LinkNotes.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"
#include "versions/CodeVersions.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "lstrace"

using namespace llvm;

STATISTIC(NumTraced, "Functions that are traced");
STATISTIC(NumStores, "Writes that are recorded");
STATISTIC(NumUnnamed, "Writes that are recorded by their address alone");
STATISTIC(NumHanded, "Places that are compared around a call");
STATISTIC(NumChecks, "Checks of variables for changes from elsewhere");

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

/// Counts the writes, and remarks on those of which something is not known.
static size_t remarkOnWrites(const TracePlan &Plan) {
  size_t Stores = 0;
  for (const PlannedStep &Each : Plan.Steps) {
    Stores += Each.Writes.size();
    NumHanded += Each.Handed.size();
    for (const NamedWrite &Write : Each.Writes) {
      bool IsUnnamed = Write.Target.Root.Is == PathRoot::Unnamed;
      NumUnnamed += IsUnnamed;
      if (IsUnnamed || Write.Target.IsTypeGuessed)
        remark<OptimizationRemarkMissed>(
            Plan.F, "Write",
            IsUnnamed ? "this write has no name, and is recorded by its address"
                      : "this write's type is not in the debug info, and is "
                        "taken from its size",
            Write.First->getDebugLoc());
    }
  }
  return Stores;
}

static void remarkOn(const TracePlan &Plan) {
  const Function &F = Plan.F;
  size_t Stores = remarkOnWrites(Plan);
  ++NumTraced;
  NumStores += Stores;
  NumChecks += Plan.ChecksKept;
  LLVM_DEBUG(dbgs() << "lstrace: planned " << F.getName() << ": " << Stores
                    << " stores, " << Plan.Watched.size() << " watches, "
                    << Plan.ChecksKept << " checks\n");
  if (!wantsRemarks(F))
    return;
  std::string Name = "'" + functionName(F) + "'";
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
                              Twine(format::MaxValueSize) + " bytes" +
                              (partsBeyondCopy(Place::of(Local)).empty()
                                   ? ""
                                   : ", and in as many of up to " +
                                         std::to_string(MostPartsBeyondCopy) +
                                         " members after those"));
  }
}

PreservedAnalyses InstrumentPass::run(Module &M,
                                      ModuleAnalysisManager &Analyses) {
  if (M.getNamedMetadata(SymbolsMetadata))
    return PreservedAnalyses::all();
  Selection Selected = selectFunctions(M, Settings);
  ModuleIndex Index(M, Selected);
  for (const GlobalVariable &Global : M.globals())
    if (Index.isSkipped(Global))
      addLinkNote(LinkNote::Skipped, Global);
  std::optional<FreshStack> Stack;
  if (Selected.HasSecrets) {
    addSecretsNote(M);
    checkSecretUses(Selected, Index);
    Stack.emplace(M);
  }
  // All are planned first, as a plan reads the bodies of the callees.
  std::deque<TracePlan> Plans;
  HotCalls Hot;
  {
    CalleeSummaries Callees(
        M,
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager(),
        Selected, Settings.Dormant, Index);
    for (Function *F : Selected.Traced) {
      remarkOn(Plans.emplace_back(*F, Callees, Index, Settings.Prune));
      Hot.find(*F, Callees);
    }
  }
  bool HasLandings = noteLandingsInHotFunctions(M);
  if (Plans.empty()) {
    if (Stack)
      Stack->zeroObjects();
    return eraseAnnotations(M) || Stack || HasLandings
               ? PreservedAnalyses::none()
               : PreservedAnalyses::all();
  }

  std::optional<CodeVersions> Versions;
  if (Settings.Dormant)
    Versions.emplace(Selected);
  SymbolTable Symbols(M, *Plans.front().F.getSubprogram()->getUnit());
  std::vector<DeclaredLocal> Locals = findDeclaredLocals(Plans);
  for (const TracePlan &Plan : Plans) {
    bool IsAnnotated = Selected.Annotated.contains(&Plan.F);
    instrumentBody(Plan, Symbols, Index, Settings.Flow, IsAnnotated);
    if (!Settings.Dormant && !Plan.F.isInterposable() &&
        any_of(Plan.F.args(), [](const Argument &Parameter) {
          return Parameter.getType()->isPointerTy();
        }))
      addLinkNote(LinkNote::Traced, Plan.F);
    widenEffects(Plan.F);
    Plan.F.addFnAttr(TracedAttribute);
    if (IsAnnotated)
      for (Instruction &I : instructions(Plan.F))
        if (std::optional<Marker> Found = Marker::of(I))
          Found->Call->addFnAttr(
              Attribute::get(M.getContext(), AnnotatedAttribute));
  }
  if (Settings.Flow)
    addTestEvidence(M, Symbols, Index);
  Hot.mark(Symbols);
  markAllocations(Plans, Locals, Symbols, Index,
                  /*InUntracedCode=*/!Settings.Dormant);
  if (Stack)
    Stack->zeroObjects();
  chargeForMarkers(M, Selected, Index);
  eraseAnnotations(M);
  Symbols.store();
  if (Versions)
    Versions->install(M);
  return PreservedAnalyses::none();
}

} // namespace lstrace

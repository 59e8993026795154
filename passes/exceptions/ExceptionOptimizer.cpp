#include "exceptions/ExceptionOptimizer.h"

#include "exceptions/PathInliner.h"
#include "exceptions/ThrowToGoto.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr char RemarkPass[] = "lstrace-exceptions";

class ExceptionOptimizer {
public:
  ExceptionOptimizer(Module &M, const ExceptionConfig &Config,
                     FunctionAnalysisManager &Analyses)
      : M(M), Config(Config), Analyses(Analyses) {}

  void run(ArrayRef<ProfileEntry> Entries);

private:
  bool isThisFile(StringRef File) const {
    return File == sys::path::filename(M.getSourceFileName());
  }
  const Function *findDefinition(StringRef Name) const {
    const Function *F = M.getFunction(Name);
    return F && !F->isDeclaration() ? F : nullptr;
  }
  std::string whyStale(const ProfileEntry &Entry) const;
  void optimize(Function &Catcher, ArrayRef<const ProfileEntry *> Entries);
  void convert(const ProfileEntry &Entry, InvokeInst &Throw);

  Module &M;
  const ExceptionConfig &Config;
  FunctionAnalysisManager &Analyses;
  SmallPtrSet<InvokeInst *, 8> Converted;
};

} // namespace

static std::string describe(const ProfileEntry &Entry) {
  std::string Text = "throw";
  if (!Entry.Type.empty())
    Text += " of '" + Entry.Type + "'";
  if (!Entry.Thrower.empty())
    Text += " in '" + demangle(Entry.Thrower) + "'";
  return Text + " to '" + demangle(Entry.Catcher) + "' (count " +
         utostr(Entry.Count) + ")";
}

static void remarkMissed(const Function &Catcher, const ProfileEntry &Entry,
                         StringRef Reason) {
  Catcher.getContext().diagnose(
      OptimizationRemarkMissed(RemarkPass, "NotConverted",
                               Catcher.getSubprogram(), &Catcher.front())
      << describe(Entry) << " is not converted: " << Reason);
}

/// Callers come before their callees, so that each search meets functions that
/// are still as the profile saw them.
static SmallVector<Function *> definitionsTopDown(Module &M) {
  CallGraph Calls(M);
  SmallVector<Function *> BottomUp;
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
    for (const CallGraphNode *Node : *Cycle)
      if (Function *F = Node->getFunction(); F && !F->isDeclaration())
        BottomUp.push_back(F);
  return to_vector(reverse(BottomUp));
}

/// Empty if the entry fits this module, or may well be about another.
std::string ExceptionOptimizer::whyStale(const ProfileEntry &Entry) const {
  const Function *Catcher = findDefinition(Entry.Catcher);
  if (!Catcher)
    return isThisFile(Entry.File) ? "the catching function is gone" : "";
  if (Catcher->hasLocalLinkage() && !isThisFile(Entry.File))
    return "";
  if (!hasHandler(*Catcher))
    return "the function has no handler";
  if (const Function *Thrower = findDefinition(Entry.Thrower))
    return hasThrow(*Thrower, Entry.Type) ? "" : "the throw is gone";
  return isThisFile(Entry.ThrowerFile) ? "the throwing function is gone" : "";
}

void ExceptionOptimizer::run(ArrayRef<ProfileEntry> Entries) {
  StringMap<SmallVector<const ProfileEntry *>> ByCatcher;
  for (const ProfileEntry &Entry : Entries) {
    if (std::string Reason = whyStale(Entry); Reason.empty())
      ByCatcher[Entry.Catcher].push_back(&Entry);
    else
      M.getContext().diagnose(DiagnosticInfoSampleProfile(
          Config.ProfilePath, Entry.Line,
          "lstrace: stale entry for the " + describe(Entry) + ": " + Reason,
          DS_Warning));
  }
  for (Function *F : definitionsTopDown(M))
    if (auto Own = ByCatcher.find(profileName(*F)); Own != ByCatcher.end())
      optimize(*F, Own->second);
}

void ExceptionOptimizer::optimize(Function &Catcher,
                                  ArrayRef<const ProfileEntry *> Entries) {
  std::vector<ThrowSearch> Searches;
  for (const ProfileEntry *Entry : Entries)
    Searches.emplace_back(*Entry, Catcher, Analyses);
  SmallVector<InlinedPaths> Results =
      inlineThrowPaths(Catcher, Searches, Config.Budget);

  for (auto [Entry, Paths] : zip_equal(Entries, Results)) {
    for (InvokeInst *Throw : Paths.Throws)
      convert(*Entry, *Throw);
    for (const std::string &Obstacle : Paths.Obstacles)
      remarkMissed(Catcher, *Entry, Obstacle);
    if (Paths.Throws.empty() && Paths.Obstacles.empty())
      remarkMissed(Catcher, *Entry,
                   "no direct calls in this translation unit lead to it");
  }
}

void ExceptionOptimizer::convert(const ProfileEntry &Entry, InvokeInst &Throw) {
  StringRef Obstacle =
      Config.Rewrite ? gotoObstacle(Throw) : "the rewrite is switched off";
  if (!Obstacle.empty())
    return remarkMissed(*Throw.getFunction(), Entry, Obstacle);
  if (Converted.insert(&Throw).second)
    convertToGoto(Throw);
  M.getContext().diagnose(OptimizationRemark(RemarkPass, "Converted", &Throw)
                          << describe(Entry) << " is converted to a branch");
}

PreservedAnalyses ExceptionOptimizerPass::run(Module &M,
                                              ModuleAnalysisManager &Analyses) {
  Expected<std::vector<ProfileEntry>> Entries = readProfile(Config.ProfilePath);
  if (!Entries) {
    M.getContext().emitError("lstrace: " + toString(Entries.takeError()));
    return PreservedAnalyses::all();
  }
  ExceptionOptimizer(
      M, Config,
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager())
      .run(hotEntries(std::move(*Entries), Config.Threshold));
  return PreservedAnalyses::none();
}

} // namespace lstrace

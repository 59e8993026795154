#include "selection/FunctionSelection.h"

#include "CalleeName.h"
#include "Diagnostics.h"
#include "Traceable.h"
#include "selection/Annotations.h"
#include "selection/HotFunctions.h"
#include "selection/RuleList.h"
#include "selection/SourceFiles.h"
#include "selection/TypeMarking.h"
#include "types/SourceNames.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {
namespace {

/// A later one outranks an earlier one.
enum class Choice : uint8_t {
  None,
  Listed,
  Annotated,
  Hot,
  SkippedByList,
  Skipped
};

bool hasVariables(const Function &F) {
  const DISubprogram *Info = F.getSubprogram();
  return Info && Info->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

/// A complete or deleting variant, which hands the work to another one.
bool forwardsToVariant(const Function &F) {
  if (!isConstructor(F) && !isDestructor(F))
    return false;
  StringRef Name = F.getName();
  return Name.ends_with("D0Ev") ||
         any_of(instructions(F), [&](const Instruction &I) {
           StringRef Callee = calleeName(I);
           if (Callee.size() != Name.size() || Callee == Name)
             return false;
           size_t At =
               std::mismatch(Name.begin(), Name.end(), Callee.begin()).first -
               Name.begin();
           return At && StringRef("CDI").contains(Name[At - 1]) &&
                  Name[At] < Callee[At] && Callee[At] <= '2' &&
                  Name.substr(At + 1) == Callee.substr(At + 1);
         });
}

/// Code that has no body of its own in the source.
bool isGenerated(const Function &F) {
  if (const Function *Parent = openMPParent(F))
    return isGenerated(*Parent);
  StringRef Name = F.getName();
  const DISubprogram *Info = F.getSubprogram();
  return Name.starts_with("_ZT") ||
         Name.contains(".__await_suspend_wrapper__") ||
         (Info && Info->isArtificial() && !isLambda(*Info)) ||
         forwardsToVariant(F);
}

/// Why a function that the user asked for cannot be traced, or nothing.
StringRef obstacle(const Function &F) {
  if (StringRef Why = whyNoHooks(F); !Why.empty())
    return Why;
  if (!hasVariables(F))
    return "it has no debug info for its variables";
  return "";
}

/// Clang keeps the text of each annotation in a global of its own.
bool hasSkipAnnotation(const Module &M) {
  return any_of(M.globals(), [](const GlobalVariable &Global) {
    StringRef Text;
    return Global.getSection() == "llvm.metadata" &&
           getConstantStringInfo(&Global, Text) && Text.starts_with(SkipMark);
  });
}

class Selector {
public:
  Selector(Module &M, const Config &Settings) : M(M), Settings(Settings) {
    for (const std::string &Folder : Settings.SystemFolders)
      SystemFolders.push_back(canonicalPath(Folder) + "/");
    // Without the wrapper, nothing says what they are.
    if (SystemFolders.empty())
      SystemFolders = {"/usr/include/", "/usr/lib/", "/usr/local/include/"};
    for (Function &F : M)
      if (const DISubprogram *Info = F.getSubprogram();
          Info && !F.isDeclaration()) {
        Definitions[Info] = &F;
        if (Info->getDeclaration())
          Definitions[Info->getDeclaration()] = &F;
      }
    readAnnotations();
  }

  Choice choose(const Function &F) {
    if (const Function *Parent = openMPParent(F))
      return choose(*Parent);
    if (auto Known = Choices.find(&F); Known != Choices.end())
      return Known->second;
    Choice Own = std::max(Marked.lookup(&F), chooseByName(F));
    const DISubprogram *Info = F.getSubprogram();
    const Function *Container = Info && isLambda(*Info)
                                    ? Definitions.lookup(containerOf(*Info, M))
                                    : nullptr;
    // A lambda follows its function, unless it has a mark of its own.
    if (Container && Container != &F && !Marked.contains(&F))
      Own = std::max(Own, choose(*Container));
    return Choices[&F] = Own;
  }

  /// For a function that another file defines, of which only the name is known.
  bool isDeclaredHot(const Function &F) {
    return !Rules.empty() && !F.isIntrinsic() &&
           Rules.match(RuleList::Subject::Function,
                       {functionName(F), F.getName().str()}) ==
               RuleList::Verdict::Hot;
  }

  DenseSet<const GlobalVariable *> skippedGlobals() {
    for (const GlobalVariable &Global : M.globals())
      if (!Rules.empty() &&
          Rules.match(RuleList::Subject::Global,
                      {demangle(Global.getName()), Global.getName().str()}) ==
              RuleList::Verdict::Skip)
        SkippedGlobals.insert(&Global);
    return SkippedGlobals;
  }

  RuleList Rules;

private:
  void readAnnotations() {
    const GlobalVariable *All = M.getGlobalVariable(GlobalAnnotations);
    if (!All || !All->hasInitializer())
      return;
    for (const Use &Entry : All->getInitializer()->operands()) {
      const auto &Fields = *cast<Constant>(Entry);
      const Value *Subject =
          Fields.getOperand(0)->stripPointerCastsAndAliases();
      Annotation Kind = annotationOf(Fields);
      if (const auto *Global = dyn_cast<GlobalVariable>(Subject);
          Global && Kind == Annotation::Skip)
        SkippedGlobals.insert(Global);
      if (const auto *F = dyn_cast<Function>(Subject);
          F && Kind != Annotation::Foreign)
        Marked[F] =
            std::max(Marked[F], Kind == Annotation::Skip ? Choice::Skipped
                                                         : Choice::Annotated);
    }
  }

  static Choice choiceOf(RuleList::Verdict Says) {
    if (Says == RuleList::Verdict::Skip)
      return Choice::SkippedByList;
    if (Says == RuleList::Verdict::Hot)
      return Choice::Hot;
    return Says == RuleList::Verdict::Select ? Choice::Listed : Choice::None;
  }

  Choice chooseByFile(const DIFile *File) {
    auto [Entry, IsNew] = FileChoices.try_emplace(File);
    if (!IsNew)
      return Entry->second;
    std::string Main = M.getSourceFileName();
    std::string Given = File ? File->getFilename().str() : Main;
    std::string Absolute = File ? absolutePath(*File) : Main;
    std::string Opened = File ? locateSource(*File) : Main;
    std::string Real = canonicalPath(Opened.empty() ? Absolute : Opened);
    SmallVector<std::string> Names = {
        Given, sys::path::remove_leading_dotslash(Given).str(), Absolute, Real};
    // An amalgamation's #line directives name files that are not there.
    if (Opened.empty())
      Names.append({Main, sys::path::remove_leading_dotslash(Main).str(),
                    canonicalPath(Main)});
    else
      Names.push_back(Opened);
    bool IsSystem = any_of(SystemFolders, [&](StringRef Folder) {
      return StringRef(Real).starts_with(Folder);
    });
    return Entry->second = std::max(
               {Settings.SelectAll && !IsSystem ? Choice::Listed : Choice::None,
                choiceOf(Rules.match(RuleList::Subject::Source, Names)),
                choiceOf(Rules.match(RuleList::Subject::MainFile, {Main}))});
  }

  Choice chooseByName(const Function &F) {
    if (Rules.empty() && !Settings.SelectAll)
      return Choice::None;
    const DISubprogram *Info = F.getSubprogram();
    Choice ByFile = chooseByFile(Info ? Info->getFile() : nullptr);
    if (Rules.empty())
      return ByFile;
    return std::max(
        ByFile, choiceOf(Rules.match(RuleList::Subject::Function,
                                     {functionName(F), F.getName().str()})));
  }

  Module &M;
  const Config &Settings;
  std::vector<std::string> SystemFolders;
  DenseMap<const DISubprogram *, const Function *> Definitions;
  DenseMap<const Function *, Choice> Marked;
  DenseSet<const GlobalVariable *> SkippedGlobals;
  DenseMap<const Function *, Choice> Choices;
  DenseMap<const DIFile *, Choice> FileChoices;
};

} // namespace

Selection selectFunctions(Module &M, const Config &Settings) {
  LLVMContext &Context = M.getContext();
  Selector Chooser(M, Settings);
  for (const std::string &List : Settings.Lists)
    if (Error Problem = Chooser.Rules.read(List)) {
      report(Context, DS_Error, toString(std::move(Problem)));
      return {};
    }

  Selection Result;
  bool LacksDebugInfo = false;
  for (Function &F : M) {
    Choice Chosen = F.isDeclaration() ? Choice::None : Chooser.choose(F);
    if (Chosen == Choice::Hot ||
        (F.isDeclaration() && Chooser.isDeclaredHot(F)))
      F.addFnAttr(HotAttribute);
    if (Chosen == Choice::None || isGenerated(F))
      continue;
    StringRef Why = Chosen == Choice::Skipped ? "it is marked LSTRACE_SKIP"
                    : Chosen == Choice::SkippedByList ? "a list says '=skip'"
                    : Chosen == Choice::Hot           ? "a list says '=hot'"
                                                      : obstacle(F);
    if (!Why.empty()) {
      LacksDebugInfo |= Chosen <= Choice::Annotated && !hasVariables(F);
      remark<OptimizationRemarkMissed>(
          F, "NotTraced", "'" + functionName(F) + "' is not traced: " + Why);
      continue;
    }
    Result.Traced.insert(&F);
    if (Chosen == Choice::Annotated)
      Result.Annotated.insert(&F);
  }

  if (LacksDebugInfo &&
      all_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->getEmissionKind() != DICompileUnit::FullDebug;
      }))
    report(Context, DS_Warning,
           "nothing in '" + M.getSourceFileName() +
               "' is traced, as it has no debug info for variables; compile "
               "with -g");
  // A file that traces nothing may still define a secret of one that does.
  Result.SkippedGlobals = Chooser.skippedGlobals();
  Result.HasSecrets = !Result.SkippedGlobals.empty() || hasSkipAnnotation(M);
  if (!Result.Traced.empty() || Result.HasSecrets)
    Result.HasSecrets |= markTypes(M, Chooser.Rules);
  if (Settings.ReportUnusedRules)
    for (const std::string &Rule : Chooser.Rules.unusedRules())
      report(Context, DS_Warning,
             Rule + " matches nothing in '" + M.getSourceFileName() + "'");
  Triple Target(M.getTargetTriple());
  if (!Result.Traced.empty() && !isSupported(Target)) {
    report(Context, DS_Warning,
           "nothing is traced for " + Target.str() +
               "; only x86-64 and AArch64 Linux are supported");
    return {};
  }
  return Result;
}

} // namespace lstrace

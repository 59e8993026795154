#include "selection/TypeMarking.h"

#include "Diagnostics.h"
#include "selection/Annotations.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Path.h"

#define DEBUG_TYPE "lstrace-selection"

STATISTIC(SkippedMembers, "Data members that are kept out of the trace");
STATISTIC(UserViews, "Classes that the user made views");

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {
namespace {

SmallVector<DIDerivedType *> dataMembersOf(const DICompositeType &Class) {
  SmallVector<DIDerivedType *> Members;
  for (DINode *Element : Class.getElements())
    if (auto *Field = dyn_cast<DIDerivedType>(Element);
        Field && Field->getTag() == DW_TAG_member && !Field->isStaticMember())
      Members.push_back(Field);
  return Members;
}

class TypeMarker {
public:
  TypeMarker(Module &M, RuleList &Rules) : M(M), Rules(Rules) {}

  bool run() {
    for (DICompileUnit *Unit : M.debug_compile_units())
      findClasses(Unit);
    for (Function &F : M)
      read(F);
    markByLine();
    for (DICompositeType *Class : Classes) {
      markMembers(*Class);
      findView(*Class);
    }
    // Last, as a view depends on the marks of its bases' members.
    for (auto &[Class, Names, Origin] : Views)
      addView(*Class, Names, Origin);
    return HasSkippedMembers;
  }

private:
  /// Lane N of the vector is bit N of the number.
  static void showAsNumber(DIDerivedType &Typedef) {
    // The base type's place among the operands differs between LLVM's versions.
    unsigned BaseTypeOperand =
        find(Typedef.operands(), Typedef.getRawBaseType()) - Typedef.op_begin();
    Typedef.replaceOperandWith(
        BaseTypeOperand,
        DIBasicType::get(Typedef.getContext(), DW_TAG_base_type,
                         Typedef.getName(), 8 * sizeOf(&Typedef), 0,
                         DW_ATE_unsigned, DINode::FlagZero));
  }

  /// DebugInfoFinder would miss the types that only template arguments name.
  void findClasses(Metadata *Root) {
    for (SmallVector<Metadata *, 64> Left = {Root}; !Left.empty();) {
      auto *Node = dyn_cast_or_null<MDNode>(Left.pop_back_val());
      if (!Node || !Seen.insert(Node).second)
        continue;
      append_range(Left, Node->operands());
      if (auto *Class = dyn_cast<DICompositeType>(Node);
          Class && !Class->isForwardDecl() && isRecord(Class) &&
          !isInStandardLibrary(*Class))
        Classes.push_back(Class);
      if (auto *Typedef = dyn_cast<DIDerivedType>(Node);
          Typedef && isVectorOfBits(*Typedef))
        showAsNumber(*Typedef);
    }
  }

  void read(Function &F) {
    findClasses(F.getSubprogram());
    SkippedLocals Marked;
    SmallVector<DbgVariableRecord *> Records;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
        findClasses(Record.getVariable());
        Records.push_back(&Record);
      }
      Marked.add(I);
      if (memberAnnotationOf(I) == Annotation::Skip)
        takeAnnotation(I);
    }
    for (DbgVariableRecord *Record : Records)
      if (Marked.contains(Record->isDbgAssign()
                              ? Record->getAddress()
                              : Record->getVariableLocationOp(0),
                          Record->getVariable()->getName()))
        SkippedByName[Record->getVariable()->getName()].push_back(
            Record->getVariable());
  }

  /// Its operands give the file and the line of the member's declaration.
  void takeAnnotation(Instruction &Call) {
    StringRef File;
    getConstantStringInfo(Call.getOperand(2), File);
    AnnotatedLines.insert(
        {cast<ConstantInt>(Call.getOperand(3))->getZExtValue(),
         sys::path::filename(File)});
    Call.replaceAllUsesWith(Call.getOperand(0));
    Call.eraseFromParent();
  }

  /// A closure's member has the name of the variable that it copies.
  bool capturesSkipped(const DICompositeType &Class,
                       const DIDerivedType &Member) const {
    auto Found = SkippedByName.find(Member.getName());
    if (!Class.getName().empty() || Found == SkippedByName.end())
      return false;
    return any_of(Found->second, [&](const DILocalVariable *Local) {
      const DIScope *Scope = Class.getScope();
      // One that an `auto` function returns has no scope.
      if (!isa_and_nonnull<DILocalScope>(Scope))
        return Member.getFile() == Local->getFile() &&
               Member.getLine() >= Local->getLine();
      while (Scope && Scope != Local->getScope()->getSubprogram())
        Scope = Scope->getScope();
      return Scope != nullptr;
    });
  }

  RuleList::Verdict verdictOn(const DICompositeType &Class) {
    return Rules.empty() ? RuleList::Verdict::None
                         : Rules.match(RuleList::Subject::Type, namesOf(Class));
  }

  static SmallVector<std::string, 2> namesOf(const DICompositeType &Class) {
    return {templateName(Class), typeName(&Class, /*IsC=*/false)};
  }

  /// Without the front end, all that is known of a member's mark is its line,
  /// and only if this file names the member.
  void markByLine() {
    SmallVector<DIDerivedType *> Members;
    for (const DICompositeType *Class : Classes)
      append_range(Members, dataMembersOf(*Class));
    // A member with a mark shows that the front end has run.
    if (any_of(Members, [](auto *Member) { return isSkipped(*Member); }))
      return;
    for (DIDerivedType *Member : Members) {
      if (!AnnotatedLines.contains(
              {Member->getLine(), sys::path::filename(Member->getFilename())}))
        continue;
      markSkipped(*Member);
      report(M.getContext(), DS_Warning,
             "'" + Member->getName() +
                 "' is skipped only in the files that name it, because the "
                 "plugin's front end did not run; load the plugin with "
                 "-fplugin as well");
    }
  }

  void markMembers(DICompositeType &Class) {
    bool SkipsAll = verdictOn(Class) == RuleList::Verdict::Skip;
    for (DIDerivedType *Member : dataMembersOf(Class)) {
      if (SkipsAll || capturesSkipped(Class, *Member))
        markSkipped(*Member);
      if (isSkipped(*Member)) {
        HasSkippedMembers = true;
        ++SkippedMembers;
      }
    }
  }

  void findView(DICompositeType &Class) {
    if (const RuleList::View *Listed =
            Rules.empty() ? nullptr : Rules.viewOf(namesOf(Class))) {
      Views.push_back({&Class,
                       {Listed->Pointer, Listed->Length, Listed->OwnsElements},
                       Listed->Origin});
      return;
    }
    std::string Origin =
        (Class.getFilename() + ":" + Twine(Class.getLine()) + ": LSTRACE_VIEW")
            .str();
    // In C++ the macro declares a member function; see lstrace.h.
    for (const DINode *Element : Class.getElements())
      if (const auto *Method = dyn_cast<DISubprogram>(Element))
        if (StringRef Name = Method->getName();
            Name.consume_front("lstraceViewOf")) {
          bool Owns = Name.consume_back("lstraceOwns");
          Name.consume_back("lstraceViews");
          auto [Pointer, Length] = Name.split("lstraceWithLength");
          Views.push_back({&Class, {Pointer, Length, Owns}, Origin});
          return;
        }
    // In C the front end has marked the class, and the names need checking.
    if (std::optional<ViewMembers> Names = viewMembersOf(Class))
      Views.push_back({&Class, *Names, Origin});
  }

  void addView(DICompositeType &Class, ViewMembers Names, StringRef Origin) {
    Expected<LibraryType> View = describeView(Class, Names);
    if (!View)
      return report(M.getContext(), DS_Error,
                    Origin + ": in '" + typeName(&Class, /*IsC=*/false) +
                        "', " + toString(View.takeError()));
    markView(Class, Names);
    ++UserViews;
  }

  struct FoundView {
    DICompositeType *Class;
    ViewMembers Names;
    std::string Origin;
  };

  Module &M;
  RuleList &Rules;
  DenseSet<const MDNode *> Seen;
  std::vector<DICompositeType *> Classes;
  std::vector<FoundView> Views;
  /// A line, and the name of its file without the folder.
  DenseSet<std::pair<unsigned, StringRef>> AnnotatedLines;
  StringMap<SmallVector<const DILocalVariable *, 1>> SkippedByName;
  bool HasSkippedMembers = false;
};

} // namespace

bool markTypes(Module &M, RuleList &Rules) {
  return TypeMarker(M, Rules).run();
}

} // namespace lstrace

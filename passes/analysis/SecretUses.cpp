#include "analysis/SecretUses.h"

#include "Diagnostics.h"
#include "analysis/NamedWrites.h"
#include "analysis/PartFinder.h"
#include "analysis/TypeQueries.h"
#include "selection/Annotations.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

#include <set>

using namespace llvm;

namespace lstrace {
namespace {

/// An object with a skipped member is passed in registers a member at a time,
/// and may well be built from a secret. Neither is a leak.
bool hasSkippedPart(const DIType *Type, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (isReference(Type))
    Type = pointeeOf(Type);
  if (Depth == MaxDepth || !isAggregate(Type) || isComplex(Type))
    return false;
  auto AnyHas = [&](ArrayRef<DataMember> Members) {
    return any_of(Members, [&](const DataMember &Each) {
      return Each.IsSkipped || hasSkippedPart(Each.Type, Depth + 1);
    });
  };
  if (std::optional<LibraryType> Library = asLibraryType(Type))
    return hasSkippedPart(Library->Element, Depth + 1) ||
           AnyHas(Library->Members);
  const auto &Composite = *cast<DICompositeType>(stripped(Type));
  return isArray(Type) ? hasSkippedPart(Composite.getBaseType(), Depth + 1)
                       : AnyHas(membersOf(Composite));
}

/// The parameter that the argument is kept in, skipped or not.
const Variable *parameterFor(Argument &Passed,
                             const FunctionVariables &Variables) {
  const Value *Storage = &Passed;
  for (User *U : Passed.users())
    if (isa<StoreInst>(U) && U->getOperand(0) == &Passed &&
        !Variables.everIn(getUnderlyingObject(U->getOperand(1))).empty())
      Storage = getUnderlyingObject(U->getOperand(1));
  SmallVector<const Variable *, 1> Found = Variables.everIn(Storage);
  return Found.empty() ? nullptr : Found.front();
}

std::string nameOf(const Place &Target) {
  for (const PathStep &Step : reverse(Target.Steps))
    if (Step.Kind == format::StepKind::Member)
      return "'" + Step.Name + "'";
  return Target.Root.Name.empty() ? "memory" : "'" + Target.Root.Name + "'";
}

class UseChecker {
public:
  UseChecker(Function &F, const Selection &Selected, ModuleIndex &Index)
      : F(F), Selected(Selected), Dominators(F), Variables(F, Dominators),
        Finder(F, Variables, Dominators, Index) {}

  void run() {
    std::vector<Instruction *> Body;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      append_range(Body, make_pointer_range(*Block));
    auto Writes = findNamedWrites(Body, Finder);
    for (Instruction *I : Body) {
      for (const NamedWrite &Write : Writes.lookup(I))
        checkWrite(Write, *I);
      if (auto *Call = dyn_cast<CallBase>(I); Call && !Call->getIntrinsicID())
        checkCall(*Call);
      else if (auto *Return = dyn_cast<ReturnInst>(I))
        checkResult(*Return);
      else if (isa<SwitchInst>(I) && Finder.isSecret(*I->getOperand(0), *I))
        Finder.Index.SecretSwitches.insert(I);
    }
  }

private:
  /// A statement may make several copies, and gets one warning.
  void warn(const Instruction &At, const Twine &Message) {
    if (At.getDebugLoc() && Warned.insert(At.getDebugLoc().getLine()).second)
      warnAt(F, At.getDebugLoc(), Message);
  }

  void warnOfCopy(const Place &Target, const Instruction &At) {
    if (Target.isRecorded() && !hasSkippedPart(Target.Type))
      warn(At, "a skipped value is copied to " + nameOf(Target) +
                   ", which is recorded; mark that LSTRACE_SKIP too");
  }

  void checkWrite(const NamedWrite &Write, Instruction &Writer) {
    if (isa<StoreInst, MemTransferInst>(Writer) && !Write.bindsReference() &&
        Finder.isSecret(*Writer.getOperand(isa<MemTransferInst>(Writer)),
                        Writer))
      warnOfCopy(Write.Target, Writer);
  }

  void checkResult(ReturnInst &Return) {
    auto Signature = F.getSubprogram()->getType()->getTypeArray();
    Value *Result =
        F.hasStructRetAttr() ? F.getArg(0) : Return.getReturnValue();
    if (Result && Signature.size() && !isReference(Signature[0]) &&
        !hasSkippedPart(Signature[0]) &&
        (F.hasStructRetAttr()
             ? Finder.isGivenSecret(*Result) ||
                   any_of(Variables.everIn(Result),
                          [](auto *Local) { return Local->IsSkipped; })
             : Finder.isSecret(*Result, Return)))
      warn(Return,
           "a skipped value is returned by '" + functionName(F) +
               "', which is traced; mark the function LSTRACE_SKIP too");
  }

  void checkArguments(CallBase &Call, Function &Target) {
    std::optional<DominatorTree> Tree;
    std::optional<FunctionVariables> Parameters;
    for (auto [Parameter, Passed] : zip(Target.args(), Call.args())) {
      if (Parameter.hasStructRetAttr() || !Finder.isSecret(*Passed, Call))
        continue;
      if (!Parameters)
        Parameters.emplace(Target, Tree.emplace(Target));
      const Variable *Taker = parameterFor(Parameter, *Parameters);
      if (!Taker || Taker->IsSkipped || hasSkippedPart(Taker->type()))
        continue;
      if (!Taker->isThis())
        warn(Call, "a skipped value is passed to '" + functionName(Target) +
                       "' as '" + Taker->name() +
                       "', which is recorded; mark that LSTRACE_SKIP too");
      else if (!hasSkippedPart(pointeeOf(Taker->type())))
        warn(Call, "a skipped object is passed to '" + functionName(Target) +
                       "', which is traced; mark its members LSTRACE_SKIP too");
    }
  }

  /// Returns whether the place is a map, whose keys are skipped from now on.
  bool skipKeys(const Place &Table, const CallBase &Call) {
    std::optional<LibraryType> Library = asLibraryType(Table.Type);
    if (!Library || Library->Kind != format::TypeKind::Map)
      return false;
    for (DINode *Element : asRecord(Library->Element)->getElements())
      if (auto *Member = dyn_cast<DIDerivedType>(Element);
          Member && Member->getName() == "first" && !isSkipped(*Member)) {
        markSkipped(*Member);
        Finder.Index.ReturnsSkipped.clear();
        warn(Call,
             "a skipped value is a key of " + nameOf(Table) +
                 ", so this file records no keys of maps of that type; "
                 "mark it LSTRACE_SKIP to keep it out of other files too");
      }
    return true;
  }

  /// `out << a << b` writes to `out`, which the first operator returns.
  void checkInsertion(CallBase &Call) {
    Value *Stream = Call.getArgOperand(0);
    while (true) {
      auto *ToBase = dyn_cast<GetElementPtrInst>(Stream);
      auto *Earlier = dyn_cast<CallBase>(Stream);
      if (ToBase && ToBase->getSourceElementType()->isIntegerTy(8))
        Stream = ToBase->getPointerOperand();
      else if (Earlier && Earlier->arg_size() == 2 &&
               Earlier->getArgOperand(0)->getType()->isPointerTy())
        Stream = Earlier->getArgOperand(0);
      else
        break;
    }
    if (std::optional<Place> Holder = findLeadingPart(
            Finder.objectAt(Stream, Call), [](const DIType *Type) {
              return classNameOf(Type).ends_with("stringstream");
            }))
      warnOfCopy(*Holder, Call);
  }

  void checkCall(CallBase &Call) {
    auto *Target = dyn_cast<Function>(
        Call.getCalledOperand()->stripPointerCastsAndAliases());
    if (Target && Selected.Traced.contains(Target))
      return checkArguments(Call, *Target);
    const Callee *Called = Finder.calleeAt(Call);
    if (!Called || Call.arg_size() < 2 ||
        !Call.getArgOperand(0)->getType()->isPointerTy())
      return;
    if (Called->isStandard() && Called->Name == "operator<<" &&
        Finder.isSecret(*Call.getArgOperand(1), Call))
      return checkInsertion(Call);
    if (addsKey(*Called) && Finder.isSecret(*Call.getArgOperand(1), Call))
      if (Place Table = Finder.objectOf(Call, 0);
          Table.IsSkipped || skipKeys(Table, Call))
        return;
    if ((Call.hasStructRetAttr() || fillsFirstArgument(*Called)) &&
        Finder.copiesSecretFrom(Call, 1))
      warnOfCopy(Finder.objectOf(Call, 0), Call);
  }

  Function &F;
  const Selection &Selected;
  DominatorTree Dominators;
  FunctionVariables Variables;
  PlaceFinder Finder;
  std::set<unsigned> Warned;
};

} // namespace

void checkSecretUses(const Selection &Selected, ModuleIndex &Index) {
  for (Function *F : Selected.Traced)
    UseChecker(*F, Selected, Index).run();
  // These answers are needed again once the functions have their markers.
  for (Function *F : Selected.Traced)
    PlaceFinder::returnsSkipped(*F, Index);
}

} // namespace lstrace

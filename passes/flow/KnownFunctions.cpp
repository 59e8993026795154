#include "flow/KnownFunctions.h"

#include "flow/FunctionTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

namespace lstrace {
namespace {

/// Without what the headers add for fortified, large-file, unlocked, localized
/// and standard-conforming calls. All of those keep their first arguments.
StringRef plainName(StringRef Name) {
  if (!Name.consume_front("__isoc99_") && !Name.consume_front("__isoc23_") &&
      Name.starts_with("__") && Name.consume_back("_chk"))
    Name.consume_front("__");
  for (StringRef Suffix : {"_unlocked", "_l", "64"})
    Name.consume_back(Suffix);
  return Name;
}

bool isWide(StringRef Name) {
  Name = plainName(Name);
  return (Name.starts_with("wc") && !Name.contains("tomb")) ||
         Name.starts_with("wmem") || Name.ends_with("wprintf") ||
         Name.ends_with("wscanf") || Name.ends_with("ws") ||
         Name.ends_with("putwc") || Name == "putwchar" ||
         Name.contains("basic_streambufIw");
}

bool fits(Type &Given, char Letter) {
  switch (Letter) {
  case 'p':
    return Given.isPointerTy() && Given.getPointerAddressSpace() == 0;
  case 'i':
    return Given.isIntegerTy();
  case 'f':
    return Given.isFloatingPointTy();
  case 'r':
    return Given.isAggregateType();
  default:
    return true;
  }
}

bool fits(const FunctionType &Type, StringRef Signature) {
  auto [Returned, Parameters] = Signature.split(':');
  if (Parameters.consume_back("F")) {
    size_t Last = Type.isVarArg() ? 1 : 2;
    if (Type.getNumParams() < Parameters.size() + Last ||
        !all_of(Type.params().take_back(Last),
                [](llvm::Type *Each) { return fits(*Each, 'p'); }))
      return false;
  }
  return fits(*Type.getReturnType(), Returned.back()) &&
         Type.getNumParams() >= Parameters.size() &&
         all_of(zip(Type.params(), Parameters), [](const auto &Each) {
           return fits(*std::get<0>(Each), std::get<1>(Each));
         });
}

class Table {
public:
  Table() {
    for (const KnownFunction &Row : Rows)
      for (StringRef Name : split(Row.Names, ' '))
        if (Name.find_first_of("*?[{") == StringRef::npos)
          ByName[Name] = &Row;
        else
          Globs.emplace_back(cantFail(GlobPattern::create(Name, UINT8_MAX)),
                             &Row);
  }

  const KnownFunction *find(StringRef Name) const {
    if (const KnownFunction *Row =
            ByName.lookup(Name) ?: ByName.lookup(plainName(Name)))
      return Row;
    // The forms of a mathematical function for float and long double.
    if (const KnownFunction *Row = ByName.lookup(Name.drop_back());
        Row && is_contained({'f', 'l'}, Name.back()) &&
        Row->Signature.ends_with("f"))
      return Row;
    for (const auto &[Glob, Row] : Globs)
      if (Glob.match(Name))
        return Row;
    return nullptr;
  }

private:
  std::vector<KnownFunction> Rows = listKnownFunctions();
  StringMap<const KnownFunction *> ByName;
  std::vector<std::pair<GlobPattern, const KnownFunction *>> Globs;
};

bool addsToBody(const KnownFunction &Row) {
  return Row.Signature.starts_with("+");
}

/// Such as a builtin of the compiler's, or a `const` function of a library.
bool isArithmetic(const CallBase &Call) {
  auto IsNumber = [](const Value *V) {
    return V->getType()->isIntegerTy() || V->getType()->isFloatingPointTy();
  };
  return Call.getCalledFunction()->isDeclaration() && !Call.arg_empty() &&
         Call.doesNotAccessMemory() && IsNumber(&Call) &&
         all_of(Call.args(), IsNumber);
}

} // namespace

const KnownFunction *KnownFunctions::find(const Function &F) {
  static const Table All;
  auto [Entry, IsNew] = Found.try_emplace(&F);
  if (IsNew && F.hasName() && !F.hasLocalLinkage())
    if (const KnownFunction *Row =
            All.find(GlobalValue::dropLLVMManglingEscape(F.getName()));
        Row && fits(*F.getFunctionType(), Row->Signature) &&
        (F.isDeclarationForLinker() || addsToBody(*Row)))
      Entry->second = Row;
  return Entry->second;
}

void KnownFunctions::nameIndirectCalls(Module &M) {
  SmallVector<Function *> Targets;
  for (Function &F : M)
    if (F.isDeclarationForLinker() && F.hasAddressTaken() && standsFor(F) &&
        !find(F)->Effects.empty())
      Targets.push_back(&F);
  SmallVector<std::pair<CallBase *, Function *>> Calls;
  for (Function *Target : Targets)
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call && Call->isIndirectCall() && !Call->isMustTailCall() &&
            Call->getFunctionType() == Target->getFunctionType())
          Calls.emplace_back(Call, Target);
  for (auto [Call, Target] : Calls)
    promoteCallWithIfThenElse(*Call, Target);
}

bool KnownFunctions::standsFor(const Function &F) {
  const KnownFunction *Row = find(F);
  return Row && !addsToBody(*Row);
}

bool KnownFunctions::follow(CallBase &Call, Registers &Values,
                            CallFlow &Calls) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.isMustTailCall())
    return false;
  const KnownFunction *Row = find(*Callee);
  if (!Row && !isArithmetic(Call))
    return false;
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  Instruction &Next = Invoke ? *Invoke->getNormalDest()->getFirstInsertionPt()
                             : *Call.getNextNode();
  bool HasBody = Row && addsToBody(*Row);
  if (HasBody)
    Calls.passThrough(Call);
  LibraryCall Known(Call, Next, Values, Calls,
                    isWide(Callee->getName()) ? sizeof(wchar_t) : 1);
  for (const effects::Effect &Each :
       Row ? Row->Effects : std::vector{effects::computes()})
    Each(Known);
  if (!HasBody)
    Known.finish();
  return true;
}

} // namespace lstrace

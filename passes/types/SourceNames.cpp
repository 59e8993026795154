#include "types/SourceNames.h"

#include "types/DebugTypes.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {

/// Drops each balanced `<...>`, but keeps an operator's own angle brackets.
static std::string withoutTemplateArguments(StringRef Name) {
  std::string Result;
  unsigned Depth = 0;
  while (!Name.empty()) {
    if (StringRef(Result).ends_with("operator") && !Depth)
      for (StringRef Symbol :
           {"<=>", "<<=", ">>=", "->*", "->", "<=", ">=", "<<", ">>", "<", ">"})
        // In `operator<<int>`, the second bracket opens the arguments.
        if (Name.starts_with(Symbol) && (Symbol != "<<" || Name.size() == 2 ||
                                         Name[2] == '<' || Name[2] == ' ')) {
          Result += Symbol;
          Name = Name.drop_front(Symbol.size()).ltrim(' ');
          break;
        }
    if (Name.empty())
      break;
    char Letter = Name.front();
    Name = Name.drop_front();
    if (Letter == '<')
      ++Depth;
    else if (Letter == '>' && Depth)
      --Depth;
    else if (!Depth)
      Result += Letter;
  }
  return Result;
}

bool isLambda(const DISubprogram &Function) {
  const auto *Closure = dyn_cast_or_null<DICompositeType>(Function.getScope());
  return Closure && Closure->getName().empty() &&
         Function.getName().starts_with("operator()") &&
         (Function.getLinkageName().contains("Ul") ||
          Function.getLinkageName().contains("$_"));
}

/// The last part of a constructor's or destructor's name, else nothing.
static std::string specialMemberName(const Function &F) {
  ItaniumPartialDemangler Demangler;
  std::string Mangled = F.getName().str();
  if (!F.getName().starts_with("_Z") ||
      Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isCtorOrDtor())
    return "";
  std::unique_ptr<char, decltype(&free)> Name(
      Demangler.getFunctionBaseName(nullptr, nullptr), free);
  // A closure's has no name.
  return Name && *Name ? Name.get() : "lambda";
}

bool isDestructor(const Function &F) {
  return F.getName().ends_with("Ev") && specialMemberName(F).starts_with('~');
}

bool isConstructor(const Function &F) {
  std::string Name = specialMemberName(F);
  return !Name.empty() && Name.front() != '~';
}

const DISubprogram *containerOf(const DISubprogram &Lambda, const Module &M) {
  if (const auto *Local =
          dyn_cast_or_null<DILocalScope>(Lambda.getScope()->getScope()))
    return Local->getSubprogram();
  // A closure that an `auto` function returns has no scope. Its mangling is
  // _ZZ, the function's encoding, then E.
  StringRef Mangled = Lambda.getLinkageName();
  if (!Mangled.consume_front("_ZZ"))
    return nullptr;
  for (size_t End = Mangled.rfind('E'); End && End != StringRef::npos;
       End = Mangled.rfind('E', End))
    if (const Function *F =
            M.getFunction(("_Z" + Mangled.take_front(End)).str()))
      return F->getSubprogram();
  return nullptr;
}

const Function *openMPParent(const Function &Body) {
  StringRef Name = Body.getName();
  if ((!Name.contains(".omp_outlined_debug__") &&
       !Name.starts_with(".omp_outlined.")) ||
      Name.contains(".omp.reduction"))
    return nullptr;
  // Wrappers of clang's own lie between the two.
  const Function *Outer = &Body;
  do {
    auto User = find_if(Outer->users(), IsaPred<Instruction>);
    if (User == Outer->user_end())
      return nullptr;
    Outer = cast<Instruction>(*User)->getFunction();
  } while (Outer->getName().contains(".omp_"));
  return Outer;
}

/// With a final "::", if it is not empty. `M` is null for a type's prefix,
/// which stops at a function and keeps template arguments.
static std::string prefixOf(const DIScope *Scope, const Module *M) {
  if (!Scope || isa<DIFile, DICompileUnit, DIModule>(Scope))
    return "";
  if (const auto *Local = dyn_cast<DILocalScope>(Scope))
    return M ? functionName(*Local->getSubprogram(), *M) + "::" : "";
  std::string Outer = prefixOf(Scope->getScope(), M);
  const auto *Space = dyn_cast<DINamespace>(Scope);
  if (Scope->getName().empty() || (Space && Space->getExportSymbols()))
    return Outer;
  StringRef Name = Scope->getName();
  return (Outer + (M ? Name.split('<').first : Name) + "::").str();
}

std::string functionName(const DISubprogram &Function, const Module &M) {
  if (!isLambda(Function))
    return prefixOf(Function.getScope(), &M) +
           withoutTemplateArguments(Function.getName());
  if (const DISubprogram *Container = containerOf(Function, M))
    return functionName(*Container, M) + "::lambda";
  return prefixOf(Function.getScope(), &M) + "lambda";
}

std::string functionName(const Function &F) {
  if (const Function *Parent = openMPParent(F))
    return functionName(*Parent);
  if (F.getSubprogram() && !F.isDeclaration())
    return functionName(*F.getSubprogram(), *F.getParent());
  ItaniumPartialDemangler Demangler;
  std::string Mangled = GlobalValue::dropLLVMManglingEscape(F.getName()).str();
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return Mangled;
  std::unique_ptr<char, decltype(&free)> Demangled(
      Demangler.getFunctionName(nullptr, nullptr), free);
  // The same name as it has where the library's definition is visible.
  std::string Name = withoutTemplateArguments(Demangled.get());
  for (StringRef Unspelt : {"__cxx11::", "__1::", "[abi:cxx11]"})
    if (size_t At = Name.find(Unspelt); At != std::string::npos)
      Name.erase(At, Unspelt.size());
  return Name;
}

std::string templateName(const DIType &Type) {
  return prefixOf(Type.getScope(), nullptr) +
         Type.getName().split('<').first.str();
}

static std::string plainName(const DIType &Type, bool IsC) {
  StringRef Keyword = Type.getTag() == DW_TAG_union_type         ? "union "
                      : Type.getTag() == DW_TAG_enumeration_type ? "enum "
                                                                 : "struct ";
  if (isComplex(&Type) && isa<DIBasicType>(Type))
    return sizeOf(&Type) == 8    ? "_Complex float"
           : sizeOf(&Type) == 16 ? "_Complex double"
                                 : "_Complex long double";
  if (Type.getName().empty())
    return Type.getTag() == DW_TAG_class_type ? "(unnamed class)"
                                              : (Keyword + "(unnamed)").str();
  return ((IsC && isa<DICompositeType>(Type) ? Keyword : "") +
          prefixOf(Type.getScope(), nullptr) + Type.getName())
      .str();
}

/// `Declarator` is what has been built so far around the place of the name.
static std::string spell(const DIType *Type, std::string Declarator, bool IsC) {
  auto After = [&](const std::string &Name) {
    return Name + (Declarator.empty() || Declarator[0] == '[' ? "" : " ") +
           Declarator;
  };
  auto Grouped = [&] {
    return Declarator.empty() || Declarator[0] == '[' ? Declarator
                                                      : "(" + Declarator + ")";
  };
  if (!Type)
    return After("void");
  const auto *Derived = dyn_cast<DIDerivedType>(Type);
  const DIType *Base = Derived ? Derived->getBaseType() : nullptr;
  switch (Type->getTag()) {
  case DW_TAG_pointer_type:
    return spell(Base, "*" + Declarator, IsC);
  case DW_TAG_reference_type:
    return spell(Base, "&" + Declarator, IsC);
  case DW_TAG_rvalue_reference_type:
    return spell(Base, "&&" + Declarator, IsC);
  case DW_TAG_ptr_to_member_type:
    return spell(
        Base, typeName(Derived->getClassType(), IsC) + "::*" + Declarator, IsC);
  case DW_TAG_restrict_type:
    return spell(Base, Declarator, IsC);
  case DW_TAG_const_type:
  case DW_TAG_volatile_type:
  case DW_TAG_atomic_type: {
    std::string Word = Type->getTag() == DW_TAG_const_type      ? "const"
                       : Type->getTag() == DW_TAG_volatile_type ? "volatile"
                                                                : "_Atomic";
    if (Base && Base->getTag() == DW_TAG_pointer_type)
      return spell(Base, After(Word), IsC);
    return Word + " " + spell(Base, Declarator, IsC);
  }
  case DW_TAG_array_type: {
    const auto &Array = *cast<DICompositeType>(Type);
    Declarator = Grouped();
    for (uint64_t Count : dimensionsOf(Array))
      Declarator += "[" + (Count ? std::to_string(Count) : "") + "]";
    return spell(Array.getBaseType(), Declarator, IsC);
  }
  case DW_TAG_subroutine_type: {
    auto Types = cast<DISubroutineType>(Type)->getTypeArray();
    Declarator = Grouped() + "(";
    for (unsigned Index = 1; Index < Types.size(); ++Index)
      Declarator += (Index > 1 ? ", " : "") +
                    (Types[Index] ? typeName(Types[Index], IsC) : "...");
    return spell(Types.size() ? Types[0] : nullptr, Declarator + ")", IsC);
  }
  default:
    return After(plainName(*Type, IsC));
  }
}

std::string typeName(const DIType *Type, bool IsC) {
  return spell(Type, "", IsC);
}

std::string absolutePath(const DIFile &File) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(File.getFilename()))
    Path = File.getDirectory();
  sys::path::append(Path, File.getFilename());
  return Path.str().str();
}

} // namespace lstrace

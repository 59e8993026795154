#include "analysis/ModuleIndex.h"

#include "analysis/TypeQueries.h"
#include "types/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace lstrace {

const DIType *Callee::resultType() const {
  if (!Info || !Info->getType()->getTypeArray().size())
    return nullptr;
  const DIType *Result = Info->getType()->getTypeArray()[0];
  // A declaration with `auto` for its result says no more than that.
  const DIType *Named = isReference(Result) ? pointeeOf(Result) : Result;
  return stripped(Named) && stripped(Named)->getName() == "auto" ? nullptr
                                                                 : Result;
}

const DIType *Callee::parameterType(const CallBase &Call,
                                    unsigned Argument) const {
  if (!Info || Argument < firstArgument(Call))
    return nullptr;
  auto Types = Info->getType()->getTypeArray();
  unsigned Wanted = Argument - firstArgument(Call) + 1;
  if (Wanted >= Types.size())
    return nullptr;
  for (unsigned Earlier = 1; Earlier < Wanted; ++Earlier)
    if (isAggregate(Types[Earlier]) || sizeOf(Types[Earlier]) > 8)
      return nullptr;
  return Types[Wanted];
}

void ModuleIndex::gather() {
  if (std::exchange(IsGathered, true))
    return;
  DebugInfoFinder Finder;
  for (const Function &F : M) {
    if (F.isDeclarationForLinker() || !F.getSubprogram())
      continue;
    Finder.processSubprogram(F.getSubprogram());
    for (const Instruction &I : instructions(F))
      if (I.hasDbgRecords())
        Finder.processInstruction(M, I);
  }
  for (const DISubprogram *Each : Finder.subprograms())
    if (isa_and_nonnull<DICompositeType>(Each->getScope()))
      Methods.try_emplace(Each->getLinkageName(), Each);
  // A struct with no name of its own goes by its typedef's.
  for (const DIType *Each : Finder.types())
    if (const DIType *Record = stripped(Each);
        isRecord(Record) && !Record->isForwardDecl() &&
        (Each == Record || Record->getName().empty()))
      Structs[Each->getName().split('<').first].push_back(Each);
}

static bool takesThis(const DISubprogram &Function) {
  auto Types = Function.getType()->getTypeArray();
  return Types.size() > 1 && Types[1] && Types[1]->isArtificial();
}

static Callee describe(StringRef Qualified, const DISubprogram *Info) {
  // A conversion's name may have a scope in it.
  size_t End = Qualified.find("::operator");
  if (End == StringRef::npos)
    End = Qualified.rfind("::");
  Callee Result = {Info, "", Qualified.str()};
  if (End != StringRef::npos) {
    Result.Scope = Qualified.take_front(End);
    Result.Name = Qualified.drop_front(End + 2);
  }
  Result.IsDestructor = Result.Name.starts_with('~');
  Result.HasThis = Info && takesThis(*Info);
  Result.IsConst =
      Result.HasThis && isConst(pointeeOf(Info->getType()->getTypeArray()[1]));
  return Result;
}

const Callee &ModuleIndex::calleeOf(const Function &F) {
  auto [Known, IsNew] = Callees.try_emplace(&F);
  Callee &Result = Known->second;
  if (!IsNew)
    return Result;
  const DISubprogram *Info =
      F.isDeclarationForLinker() ? nullptr : F.getSubprogram();
  if (!Info && F.getName().starts_with("_ZN")) {
    gather();
    Info = Methods.lookup(F.getName());
  }
  Result = describe(Info ? functionName(*Info, M) : functionName(F), Info);
  Result.IsConstructor = isConstructor(F);
  Result.IsConst |= F.getName().starts_with("_ZNK");
  // The debug info may have a mere declaration of the class.
  if (!Info)
    Result.HasThis =
        Result.IsConstructor || Result.IsDestructor || Result.IsConst ||
        Result.Scope == "std::basic_string" ||
        is_contained({"operator[]", "operator=", "operator->"}, Result.Name);
  return Result;
}

const Callee *ModuleIndex::virtualCallee(const DIType *Class, uint64_t Slot) {
  const auto *Record = dyn_cast_or_null<DICompositeType>(stripped(Class));
  if (!Record)
    return nullptr;
  for (const DINode *Element : Record->getElements()) {
    const auto *Method = dyn_cast<DISubprogram>(Element);
    // A destructor has a second slot, for the one that deletes.
    if (Method && Method->getVirtuality() &&
        Slot - Method->getVirtualIndex() <=
            uint64_t(Method->getName().starts_with('~')))
      return &Callees
                  .try_emplace(Method,
                               describe(functionName(*Method, M), Method))
                  .first->second;
  }
  for (const DIDerivedType *Base : basesOf(Record))
    if (!Base->isVirtual() && !Base->getOffsetInBits())
      if (const Callee *Inherited = virtualCallee(Base->getBaseType(), Slot))
        return Inherited;
  return nullptr;
}

/// Clang names it `struct.Outer::Name`, and may add `.base` and a number.
const DIType *ModuleIndex::structFor(StructType &Described) {
  if (!Described.hasName() || !Described.isSized())
    return nullptr;
  gather();
  StringRef Name = Described.getName().split('.').second.split('.').first;
  Name = Name.substr(Name.rfind(':') + 1);
  const DIType *Found = nullptr;
  for (const DIType *Each : Structs.lookup(Name)) {
    if (sizeOf(Each) != M.getDataLayout().getTypeAllocSize(&Described))
      continue;
    if (Found && stripped(Found) != stripped(Each))
      return nullptr;
    Found = Each;
  }
  return Found;
}

const DIType *ModuleIndex::basicType(StringRef Name, uint64_t Size,
                                     unsigned Encoding) {
  return DIBuilder(M).createBasicType(Name, 8 * Size, Encoding);
}

const DIType *ModuleIndex::pointerTo(const DIType *Target) {
  return DIBuilder(M).createPointerType(const_cast<DIType *>(Target), 64);
}

const DIType *ModuleIndex::referenceTo(const DIType *Target) {
  DIBuilder Builder(M);
  return Builder.createReferenceType(dwarf::DW_TAG_reference_type,
                                     Target
                                         ? const_cast<DIType *>(Target)
                                         : Builder.createUnspecifiedType("?"));
}

const DIType *ModuleIndex::arrayOf(const DIType *Element, uint64_t Count) {
  DIBuilder Builder(M);
  return Builder.createArrayType(
      8 * Count * sizeOf(Element), 0, const_cast<DIType *>(Element),
      Builder.getOrCreateArray(
          {Builder.getOrCreateSubrange(0, int64_t(Count))}));
}

const DIType *ModuleIndex::typeFor(Type *Described, bool IsUnsigned) {
  if (auto *Record = dyn_cast<StructType>(Described))
    return structFor(*Record);
  if (Described->isPointerTy())
    return pointerTo(nullptr);
  uint64_t Size = M.getDataLayout().getTypeAllocSize(Described);
  if (isa<ArrayType, FixedVectorType>(Described)) {
    const DIType *Element = typeFor(Described->getContainedType(0), IsUnsigned);
    return sizeOf(Element) ? arrayOf(Element, Size / sizeOf(Element)) : nullptr;
  }
  if (Described->isFloatTy() || Described->isDoubleTy() ||
      Described->isX86_FP80Ty() ||
      (Described->isFP128Ty() && !Triple(M.getTargetTriple()).isX86()))
    return basicType(Size == 4   ? "float"
                     : Size == 8 ? "double"
                                 : "long double",
                     Size, dwarf::DW_ATE_float);
  IsUnsigned |= !Described->isIntegerTy();
  return basicType(
      (IsUnsigned ? "uint" : "int") + std::to_string(8 * Size) + "_t", Size,
      IsUnsigned ? dwarf::DW_ATE_unsigned : dwarf::DW_ATE_signed);
}

const DIGlobalVariable *ModuleIndex::variableOf(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> All;
  Global.getDebugInfo(All);
  return All.size() == 1 && !All[0]->getVariable()->getName().empty()
             ? All[0]->getVariable()
             : nullptr;
}

/// Its parts, without template arguments, tags or anonymous namespaces.
static SmallVector<std::string> splitName(StringRef Demangled) {
  SmallVector<std::string> Parts(1);
  int Depth = 0;
  for (char Letter : Demangled) {
    if (StringRef("<([").contains(Letter))
      ++Depth;
    else if (StringRef(">)]").contains(Letter))
      --Depth;
    else if (!Depth && Letter != ':')
      Parts.back() += Letter;
    else if (!Depth && !Parts.back().empty())
      Parts.emplace_back();
  }
  return Parts;
}

std::string ModuleIndex::nameOf(const GlobalVariable &Global,
                                const Function &User) {
  const DIGlobalVariable *Info = variableOf(Global);
  if (Info && (isa_and_nonnull<DILocalScope>(Info->getScope()) ||
               !Global.getName().starts_with("_ZN")))
    return Info->getName().str();
  SmallVector<std::string> Parts = splitName(
      demangle(GlobalValue::dropLLVMManglingEscape(Global.getName())));
  SmallVector<std::string> Around = splitName(functionName(User));
  auto *First = std::mismatch(Parts.begin(), Parts.end() - 1, Around.begin(),
                              Around.end() - 1)
                    .first;
  return join(First, Parts.end(), "::");
}

} // namespace lstrace

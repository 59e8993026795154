#include "analysis/TypeQueries.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {

bool isArray(const DIType *Type) {
  return stripped(Type) && stripped(Type)->getTag() == DW_TAG_array_type;
}

bool pointsAtText(const DIType *Type) {
  return isPointer(Type) && isCharacter(pointeeOf(Type)) &&
         !isVolatile(pointeeOf(Type));
}

bool isCString(const DIType *Type) {
  const DIType *Target = isPointer(Type) ? pointeeOf(Type) : nullptr;
  return stripped(Target) && stripped(Target)->getName() == "char" &&
         isConst(Target) && !isVolatile(Target);
}

bool hasVolatilePart(const DIType *Type) {
  if (isVolatile(Type))
    return true;
  const auto *Composite = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (isArray(Composite))
    return hasVolatilePart(Composite->getBaseType());
  return isRecord(Composite) &&
         any_of(membersOf(*Composite), [](const DataMember &Member) {
           return hasVolatilePart(Member.Type);
         });
}

StringRef classNameOf(const DIType *Type) {
  return stripped(Type) ? stripped(Type)->getName().split('<').first : "";
}

SmallVector<const DIDerivedType *, 2> basesOf(const DIType *Class) {
  SmallVector<const DIDerivedType *, 2> Bases;
  if (isRecord(Class))
    for (const DINode *Element :
         cast<DICompositeType>(stripped(Class))->getElements())
      if (Element->getTag() == DW_TAG_inheritance)
        Bases.push_back(cast<DIDerivedType>(Element));
  return Bases;
}

const DIType *findClass(const DIType *Class, StringRef Name) {
  if (!isRecord(Class))
    return nullptr;
  if (classNameOf(Class) == Name)
    return Class;
  for (const DIDerivedType *Base : basesOf(Class))
    if (const DIType *Found = findClass(Base->getBaseType(), Name))
      return Found;
  return nullptr;
}

const DIType *firstTypeArgument(const DIType *Class) {
  if (isRecord(Class))
    for (const DITemplateParameter *Each :
         cast<DICompositeType>(stripped(Class))->getTemplateParams())
      if (isa<DITemplateTypeParameter>(Each))
        return Each->getType();
  return nullptr;
}

} // namespace lstrace

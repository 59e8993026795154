#include "types/DebugTypes.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {

static bool isTransparent(const DIType *Type) {
  return Type && is_contained({DW_TAG_typedef, DW_TAG_const_type,
                               DW_TAG_volatile_type, DW_TAG_restrict_type,
                               DW_TAG_atomic_type, DW_TAG_template_alias},
                              Type->getTag());
}

const DIType *stripped(const DIType *Type) {
  while (isTransparent(Type))
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type;
}

bool isConst(const DIType *Type) {
  for (; Type != stripped(Type);
       Type = cast<DIDerivedType>(Type)->getBaseType())
    if (Type->getTag() == DW_TAG_const_type)
      return true;
  return false;
}

bool isCharacter(const DIType *Type) {
  // In C the wide ones are typedefs.
  for (; Type; Type = cast<DIDerivedType>(Type)->getBaseType()) {
    if (is_contained({"char", "wchar_t", "char8_t", "char16_t", "char32_t"},
                     Type->getName()))
      return true;
    if (!isTransparent(Type))
      break;
  }
  return false;
}

bool isVolatile(const DIType *Type) {
  for (; isTransparent(Type); Type = cast<DIDerivedType>(Type)->getBaseType())
    if (Type->getTag() == DW_TAG_volatile_type)
      return true;
  return false;
}

static bool hasTag(const DIType *Type, std::initializer_list<Tag> Tags) {
  Type = stripped(Type);
  return Type && is_contained(Tags, Type->getTag());
}

static bool hasEncoding(const DIType *Type, unsigned Encoding) {
  const auto *Basic = dyn_cast_or_null<DIBasicType>(stripped(Type));
  return Basic && Basic->getEncoding() == Encoding;
}

bool isPointer(const DIType *Type) {
  return hasTag(Type, {DW_TAG_pointer_type});
}

bool isReference(const DIType *Type) {
  return hasTag(Type, {DW_TAG_reference_type, DW_TAG_rvalue_reference_type});
}

bool isFloat(const DIType *Type) { return hasEncoding(Type, DW_ATE_float); }

bool isComplex(const DIType *Type) {
  return hasEncoding(Type, DW_ATE_complex_float);
}

bool isAggregate(const DIType *Type) {
  return isComplex(Type) ||
         hasTag(Type, {DW_TAG_structure_type, DW_TAG_class_type,
                       DW_TAG_union_type, DW_TAG_array_type});
}

bool isRecord(const DIType *Type) {
  return hasTag(Type,
                {DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type});
}

bool isUnion(const DIType *Type) { return hasTag(Type, {DW_TAG_union_type}); }

const DICompositeType *asRecord(const DIType *Type) {
  return isRecord(Type) ? cast<DICompositeType>(stripped(Type)) : nullptr;
}

const DIType *pointeeOf(const DIType *Type) {
  return cast<DIDerivedType>(stripped(Type))->getBaseType();
}

uint64_t sizeOf(const DIType *Type) {
  Type = stripped(Type);
  if (!Type)
    return 0;
  if (isPointer(Type) || isReference(Type) ||
      Type->getName() == "decltype(nullptr)" || Type->getName() == "nullptr_t")
    return sizeof(uint64_t);
  return divideCeil(Type->getSizeInBits(), 8);
}

uint64_t dataSizeOf(const DIType *Type) {
  const auto *Record = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (!Record || Record->isForwardDecl() ||
      !hasTag(Record, {DW_TAG_structure_type, DW_TAG_class_type}))
    return sizeOf(Type);
  uint64_t End = 0;
  for (const DataMember &Member : fieldsOf(*Record))
    if (uint64_t Bits =
            Member.BitSize ? Member.BitSize : 8 * sizeOf(Member.Type))
      End = std::max(End, divideCeil(Member.BitOffset + Bits, 8));
  for (const VirtualBase &Base : virtualBasesOf(*Record))
    End = std::max(End, Base.Offset + Base.Size);
  return End;
}

SmallVector<uint64_t, 2> dimensionsOf(const DICompositeType &Array) {
  SmallVector<uint64_t, 2> Counts;
  for (const DINode *Element : Array.getElements()) {
    const auto *Range = dyn_cast<DISubrange>(Element);
    const auto *Count =
        Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount()) : nullptr;
    Counts.push_back(Count && !Count->isNegative() ? Count->getZExtValue() : 0);
  }
  return Counts;
}

} // namespace lstrace

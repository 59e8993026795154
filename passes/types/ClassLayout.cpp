#include "types/ClassLayout.h"

#include "types/DebugTypes.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {

/// The bases and the data members, with the vtable's pointer.
static SmallVector<const DIDerivedType *>
subobjectsOf(const DICompositeType &Record) {
  SmallVector<const DIDerivedType *> Found;
  for (const DINode *Element : Record.getElements())
    if (const auto *Field = dyn_cast<DIDerivedType>(Element);
        Field && !Field->isStaticMember() &&
        is_contained({DW_TAG_member, DW_TAG_inheritance}, Field->getTag()))
      Found.push_back(Field);
  return Found;
}

static bool isBase(const DIDerivedType *Field) {
  return Field->getTag() == DW_TAG_inheritance;
}

uint64_t alignmentOf(const DIType *Type) {
  for (; Type; Type = cast<DIDerivedType>(Type)->getBaseType()) {
    if (Type->getAlignInBits())
      return Type->getAlignInBytes();
    if (Type->getTag() == DW_TAG_atomic_type && isPowerOf2_64(sizeOf(Type)) &&
        sizeOf(Type) <= 16)
      return sizeOf(Type);
    if (Type == stripped(Type))
      break;
  }
  uint64_t Size = std::max<uint64_t>(sizeOf(Type), 1);
  const auto *Composite = dyn_cast_or_null<DICompositeType>(Type);
  if (Composite && Composite->getTag() == DW_TAG_array_type)
    return Composite->isVector() ? PowerOf2Ceil(Size)
                                 : alignmentOf(Composite->getBaseType());
  if (Type && Type->getTag() == DW_TAG_ptr_to_member_type)
    return sizeof(uint64_t);
  if (!isRecord(Type))
    return MinAlign(isComplex(Type) ? Size / 2 : Size, 16);
  if (Composite->isForwardDecl())
    return MinAlign(Size, sizeof(uint64_t));
  uint64_t Alignment = 1, Packing = Size;
  for (const DIDerivedType *Field : subobjectsOf(*Composite)) {
    uint64_t Own = std::max<uint64_t>(Field->getAlignInBytes(),
                                      alignmentOf(Field->getBaseType()));
    Alignment = std::max(Alignment, Own);
    uint64_t Offset = Field->getOffsetInBits() / 8;
    if (!Field->isBitField() && !Field->isVirtual() && Offset % Own)
      Packing = MinAlign(Packing, Offset);
  }
  return MinAlign(Alignment, Packing);
}

bool isDynamic(const DIType *Type) {
  const DICompositeType *Record = asRecord(Type);
  return Record && Record->getVTableHolder();
}

bool lendsTailPadding(const DICompositeType &Record) {
  if (Record.getFlags() & DINode::FlagNonTrivial)
    return true;
  bool IsClass = Record.getTag() == DW_TAG_class_type;
  auto IsConstructor = [&](const DINode *Element) {
    const auto *Method = dyn_cast<DISubprogram>(Element);
    return Method && !Method->isArtificial() &&
           Method->getName() == Record.getName().split('<').first;
  };
  return any_of(Record.getElements(), IsConstructor) ||
         any_of(subobjectsOf(Record), [&](const DIDerivedType *Field) {
           const DICompositeType *Inner = asRecord(Field->getBaseType());
           return isBase(Field) || Field->isPrivate() || Field->isProtected() ||
                  (IsClass && !Field->isPublic()) ||
                  (Inner && lendsTailPadding(*Inner));
         });
}

/// Without virtual bases and tail padding; 0 if it is empty.
static uint64_t nonVirtualSizeOf(const DICompositeType &Record) {
  if (Record.isForwardDecl())
    return sizeOf(&Record);
  uint64_t End = isDynamic(&Record) ? sizeof(uint64_t) : 0;
  for (const DIDerivedType *Field : subobjectsOf(Record)) {
    if (Field->isVirtual())
      continue;
    uint64_t Bits = Field->isBitField() ? Field->getSizeInBits()
                    : isBase(Field)
                        ? 8 * nonVirtualSizeOf(*asRecord(Field->getBaseType()))
                        : 8 * sizeOf(Field->getBaseType());
    End = std::max(End, divideCeil(Field->getOffsetInBits() + Bits, 8));
  }
  return End && !lendsTailPadding(Record) ? sizeOf(&Record) : End;
}

namespace {
/// Places the virtual bases in the order of a walk from left to right.
struct BasePlacer {
  /// A base that holds only a vtable's pointer may share another's.
  bool SharesPointers;
  uint64_t End;
  SmallPtrSet<const DIType *, 4> Seen = {};
  SmallVector<VirtualBase, 0> Placed = {};

  void place(const DICompositeType &Holder, uint64_t HolderOffset) {
    for (const DIDerivedType *Field : subobjectsOf(Holder)) {
      const DICompositeType *Base = asRecord(Field->getBaseType());
      if (!isBase(Field) || !Base ||
          (Field->isVirtual() && !Seen.insert(Base).second))
        continue;
      if (!Field->isVirtual()) {
        place(*Base, HolderOffset + Field->getOffsetInBits() / 8);
        continue;
      }
      uint64_t Size = nonVirtualSizeOf(*Base), Offset = HolderOffset;
      bool HoldsData = Size > (isDynamic(Base) ? sizeof(uint64_t) : 0);
      if (HoldsData || (Size && !SharesPointers)) {
        Offset = alignTo(End, alignmentOf(Base));
        End = Offset + Size;
      }
      // For a virtual base, clang gives the slot in bytes as the offset.
      if (HoldsData)
        Placed.push_back(
            {Base, Offset, Size, HolderOffset, Field->getOffsetInBits()});
      place(*Base, Offset);
    }
  }
};
} // namespace

SmallVector<VirtualBase, 0> virtualBasesOf(const DICompositeType &Record) {
  if (!isDynamic(&Record))
    return {};
  for (bool SharesPointers : {true, false}) {
    BasePlacer Placer = {SharesPointers, nonVirtualSizeOf(Record)};
    Placer.place(Record, 0);
    if (Placer.Placed.empty() ||
        alignTo(Placer.End, alignmentOf(&Record)) == sizeOf(&Record))
      return std::move(Placer.Placed);
  }
  return {};
}

} // namespace lstrace

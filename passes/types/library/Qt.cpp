// In Qt 6, a container has the pointer to its elements and their number. In Qt
// 5, it points at a header that it may share with its copies. The header's
// class is often missing from the debug info, but Qt 5's binary interface fixes
// it.
#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// The container's one member, if that points at a class with such a name.
static Found headerOf(Record Type, StringRef HeaderName) {
  Found Pointer = member(Type, {"d"}, pointsToData);
  const DIType *Header = Pointer ? stripped(pointeeOf(Pointer.Type)) : nullptr;
  return Header && sizeOf(&Type) == sizeof(uint64_t) &&
                 Header->getName().split('<').first == HeaderName
             ? Pointer
             : Found();
}

static Result arrayOf(TypeKind Kind, const DIType *Element, Record Type) {
  if (Found First = member(Type, {"ptr"}, pointsToData))
    return contiguous(Kind, First, member(Type, {"size"}, isInteger));
  constexpr uint64_t SizeOffset = 4, DistanceOffset = 16;
  Found Pointer = headerOf(Type, "QTypedArrayData");
  if (!Pointer)
    return std::nullopt;
  Formula Header = valueOf(Pointer);
  return row(Kind, Element, Pointer, Header + (Header + DistanceOffset).load(8),
             (Header + SizeOffset).load(4).atMost(INT32_MAX));
}

Result qtString(Record Type) {
  return arrayOf(TypeKind::Text,
                 basicType(Type, "char16_t", 2, dwarf::DW_ATE_UTF), Type);
}

Result qtByteArray(Record Type) {
  return arrayOf(TypeKind::Text,
                 basicType(Type, "char", 1, dwarf::DW_ATE_signed_char), Type);
}

/// Qt 5's list has a slot of 8 bytes for each element. The slot holds a small
/// element that may be moved by memcpy, and points at any other. Whether a
/// class may be moved is not in the debug info.
static Result listOfSlots(const DIType *Element, Found Pointer) {
  constexpr uint64_t BeginOffset = 8, EndOffset = 12, SlotsOffset = 16,
                     SlotSize = 8;
  if (!sizeOf(Element))
    return std::nullopt;
  bool IsLarge = sizeOf(Element) > SlotSize;
  if (!IsLarge && !isa<DIBasicType>(stripped(Element)) && !isPointer(Element) &&
      !is_contained({"QString", "QByteArray"}, stripped(Element)->getName()))
    return std::nullopt;
  // Of the built-in types, Qt 5 takes the wide characters for unmovable.
  if (stripped(Element)->getName().ends_with("_t"))
    return std::nullopt;
  Formula Header = valueOf(Pointer);
  Formula Begin = (Header + BeginOffset).load(4);
  Formula Count = ((Header + EndOffset).load(4) - Begin).atMost(INT32_MAX);
  Formula Slot = Header + SlotsOffset + (Begin + Formula::slot()) * SlotSize;
  return slots(TypeKind::Sequence, Element, Pointer, Count, Count,
               IsLarge ? Slot.load(SlotSize) : Slot);
}

Result qtList(Record Type) {
  if (Found Pointer = headerOf(Type, "Data"))
    return listOfSlots(typeArgumentOf(Type, 0), Pointer);
  return arrayOf(TypeKind::Sequence, typeArgumentOf(Type, 0), Type);
}

/// In Qt 5 it is a class of its own, which adds nothing to its base.
Result qtStringList(Record Type) {
  std::vector<DataMember> Members = membersOf(Type);
  return Members.size() == 1 ? asLibraryType(Members.front().Type)
                             : std::nullopt;
}

} // namespace lstrace::library

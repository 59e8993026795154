#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// A table has a byte for each slot, whose top bit is clear if the slot is
/// full. In the `node_` tables a slot points at its element.
static Result hashTable(TypeKind Kind, const DIType *Element, Record Type) {
  Found Control = member(Type, {"ctrl_"}, pointsToData);
  Found Slots = member(Type, {"slots_"}, pointsToData);
  Found Size = member(Type, {"size_"}, isInteger);
  Found Capacity = member(Type, {"capacity_"}, isInteger);
  if (!Control || !Slots || !Size || !Capacity)
    return std::nullopt;
  bool HasNodes = Type.getName().starts_with("node_");
  Formula Slot =
      valueOf(Slots) +
      Formula::slot() * (HasNodes ? sizeof(uint64_t) : sizeOf(Element));
  Formula IsFull = (valueOf(Control) + Formula::slot()).load(1) < 0x80;
  return slots(Kind, Element, Control, valueOf(Size), valueOf(Capacity),
               Formula::choose(
                   IsFull, HasNodes ? Slot.load(sizeof(uint64_t)) : Slot, 0));
}

Result abslHashMap(Record Type) {
  return hashTable(TypeKind::Map, entryOf(Type), Type);
}

Result abslHashSet(Record Type) {
  return hashTable(TypeKind::Sequence, typeArgumentOf(Type, 0), Type);
}

/// One word has twice the size, plus 1 if the elements are on the heap.
Result abslInlinedVector(Record Type) {
  Found Word = member(member(Type, {"metadata_"}), {"value"}, isInteger);
  Found Inline = member(Type, {"inlined_data"});
  Found Allocated = member(Type, {"allocated_data"}, pointsToData);
  Found Capacity = member(Type, {"allocated_capacity"}, isInteger);
  const DIType *Element = typeArgumentOf(Type, 0);
  if (!Word || !Inline || !Allocated || !Capacity || !sizeOf(Element))
    return std::nullopt;
  Formula IsAllocated = valueOf(Word) & 1;
  return row(
      TypeKind::Sequence, Element, Word,
      Formula::choose(IsAllocated, valueOf(Allocated), addressOf(Inline)),
      (valueOf(Word) >> 1)
          .atMost(Formula::choose(IsAllocated, valueOf(Capacity),
                                  sizeOf(Inline.Type) / sizeOf(Element))));
}

Result abslStringView(Record Type) {
  return asView(contiguous(TypeKind::Text, member(Type, {"ptr_"}, pointsToData),
                           member(Type, {"length_"}, isInteger)));
}

Result abslSpan(Record Type) {
  return asView(contiguous(TypeKind::Sequence,
                           member(Type, {"ptr_"}, pointsToData),
                           member(Type, {"len_"}, isInteger)));
}

/// A status is one word. That of success is 0 or 1, by the release, and no
/// error's is either.
Result abslStatusOr(Record Type) {
  Found Status = member(Type, {"status_"}), Value = member(Type, {"data_"});
  Found Word = member(Status, {"rep_"}, isInteger);
  if (!Word || !Value)
    return std::nullopt;
  DataMember Success = {"", Value.Type, 8ULL * Value.Offset, 0};
  return LibraryType{TypeKind::Variant,
                     Status.Type,
                     Word.Offset,
                     sizeOf(Word.Type),
                     {Success, Success}};
}

} // namespace lstrace::library

#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

static Result vectorOfBits(Record Type, const DIType *Bool) {
  if (Found Finish = member(Type, {"_M_finish"}))
    return container(TypeKind::BitSequence, PartKind::BoundedBits, Bool,
                     member(member(Type, {"_M_start"}), {"_M_p"}, pointsToData),
                     Finish);
  Found Length = member(Type, {"__size_"});
  if (!Length)
    return std::nullopt;
  return container(TypeKind::BitSequence, PartKind::CountedBits, Bool,
                   member(Type, {"__begin_"}, pointsToData), Length);
}

Result vector(Record Type) {
  if (Type.getName().starts_with("vector<bool,"))
    return vectorOfBits(Type, typeArgumentOf(Type, 0));
  Result Made = contiguous(TypeKind::Sequence, PartKind::Bounded,
                           member(Type, {"_M_start", "__begin_"}, pointsToData),
                           member(Type, {"_M_finish", "__end_"}, pointsToData));
  if (Found Capacity =
          member(Type, {"_M_end_of_storage", "__cap_"}, pointsToData);
      Made && Capacity)
    Made->How.Other = Capacity.Offset;
  return Made;
}

Result valarray(Record Type) {
  if (Found First = member(Type, {"_M_data"}, pointsToData))
    return contiguous(TypeKind::Sequence, PartKind::Counted, First,
                      member(Type, {"_M_size"}));
  return contiguous(TypeKind::Sequence, PartKind::Bounded,
                    member(Type, {"__begin_"}, pointsToData),
                    member(Type, {"__end_"}, pointsToData));
}

Result span(Record Type) {
  Found First =
      member(Type, {"_M_ptr", "_M_array", "__data_", "__begin_"}, pointsToData);
  if (Found Length = member(Type, {"_M_extent_value", "_M_len", "__size_"}))
    return asView(
        contiguous(TypeKind::Sequence, PartKind::Counted, First, Length));
  std::optional<uint64_t> Count = numberArgumentOf(Type);
  Result Fixed = contiguous(TypeKind::Sequence, PartKind::Fixed, First, First);
  if (!Fixed || !Count || *Count > UINT32_MAX)
    return std::nullopt;
  Fixed->How.Limit = *Count;
  return asView(Fixed);
}

Result bitset(Record Type) {
  std::optional<uint64_t> Count = numberArgumentOf(Type);
  if (!Count || *Count > 8 * sizeOf(&Type))
    return std::nullopt;
  return LibraryType{TypeKind::Bitset, nullptr, 0, *Count};
}

} // namespace lstrace::library

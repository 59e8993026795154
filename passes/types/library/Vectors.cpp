#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

static Result vectorOfBits(Record Type, const DIType *Bool) {
  auto Bits = [&](Found First, const Formula &Count) {
    return container(TypeKind::BitSequence, ContainerKind::Bits, Bool, First,
                     valueOf(First), Count);
  };
  // libstdc++ has the end's word, and the number of a bit in that word.
  if (Found Finish = member(Type, {"_M_finish"})) {
    constexpr uint64_t Word = sizeof(uint64_t), MostWords = 1ULL << 48;
    Found First = member(member(Type, {"_M_start"}), {"_M_p"}, pointsToData);
    Formula Words = valueOf(First).elementsUpTo(wordOf(Finish), Word);
    Formula InLast = Formula::member(Finish.Offset + Word, sizeof(uint32_t));
    return Bits(First, (Words * 64 + InLast)
                           .unless(Formula(63) < InLast)
                           .unless(Formula(MostWords) < Words));
  }
  Found Length = member(Type, {"__size_"});
  if (!Length)
    return std::nullopt;
  return Bits(member(Type, {"__begin_"}, pointsToData), valueOf(Length));
}

Result vector(Record Type) {
  if (Type.getName().starts_with("vector<bool,"))
    return vectorOfBits(Type, typeArgumentOf(Type, 0));
  Found End = member(Type, {"_M_finish", "__end_"}, pointsToData);
  Result Made =
      contiguous(TypeKind::Sequence,
                 member(Type, {"_M_start", "__begin_"}, pointsToData), End);
  if (Found Capacity =
          member(Type, {"_M_end_of_storage", "__cap_"}, pointsToData);
      Made && Capacity)
    Made->Container.Count =
        Made->Container.Count.unless(valueOf(Capacity) < valueOf(End));
  return Made;
}

Result valarray(Record Type) {
  if (Found First = member(Type, {"_M_data"}, pointsToData))
    return contiguous(TypeKind::Sequence, First, member(Type, {"_M_size"}));
  return contiguous(TypeKind::Sequence,
                    member(Type, {"__begin_"}, pointsToData),
                    member(Type, {"__end_"}, pointsToData));
}

Result span(Record Type) {
  Found First =
      member(Type, {"_M_ptr", "_M_array", "__data_", "__begin_"}, pointsToData);
  if (Found Length = member(Type, {"_M_extent_value", "_M_len", "__size_"}))
    return asView(contiguous(TypeKind::Sequence, First, Length));
  std::optional<uint64_t> Count = numberArgumentOf(Type);
  if (!First || !Count)
    return std::nullopt;
  return asView(row(TypeKind::Sequence, pointeeOf(First.Type), First,
                    valueOf(First), *Count));
}

Result bitset(Record Type) {
  std::optional<uint64_t> Count = numberArgumentOf(Type);
  if (!Count || *Count > 8 * sizeOf(&Type))
    return std::nullopt;
  return LibraryType{TypeKind::Bitset, nullptr, 0, *Count};
}

} // namespace lstrace::library

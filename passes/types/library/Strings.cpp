#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// The three layouts differ in their sizes.
static Result stringOf(const DIType *Unit, uint64_t Size) {
  constexpr uint64_t Word = sizeof(uint64_t), BufferSize = 16;
  if (!sizeOf(Unit))
    return std::nullopt;
  Formula Start = Formula::member(0, Word), Length = Formula::member(8, Word);
  auto Text = [&](const Formula &First, const Formula &Count) {
    return row(TypeKind::Text, Unit, {0, Unit}, First, Count);
  };
  // libstdc++ points at a buffer in the object while the text is short.
  if (Size == 32)
    return Text(Start, Length.unless(
                           (Start - Formula::addressOf(0) < Size) &
                           (Formula(BufferSize / sizeOf(Unit) - 1) < Length)));
  // libc++'s first byte is odd if the text is long, and else twice its length.
  if (Size == 24) {
    Formula Marker = Formula::member(0, 1);
    return Text(Formula::choose(Marker & 1, Formula::member(16, Word),
                                Formula::addressOf(sizeOf(Unit))),
                Formula::choose(Marker & 1, Length,
                                (Marker >> 1).atMost(Size / sizeOf(Unit) - 1)));
  }
  // libstdc++'s older ABI: a length, a capacity and a count of owners precede
  // the text.
  return Size == 8 ? Text(Start, (Start - 3 * Word).load(Word)) : std::nullopt;
}

Result string(Record Type) {
  // Without -fstandalone-debug, std::string is a mere declaration.
  if (Type.isForwardDecl() &&
      Type.getName() ==
          "basic_string<char, std::char_traits<char>, std::allocator<char> >")
    return stringOf(basicType(Type, "char", 1, dwarf::DW_ATE_signed_char),
                    sizeOf(&Type));
  // libc++'s other layout has the pointer first, and is shown by its members.
  if (Found Data = member(Type, {"__data_"}, pointsToData))
    return Data.Offset == 16 ? stringOf(pointeeOf(Data.Type), 24)
                             : std::nullopt;
  Found Data = member(Type, {"_M_p"}, pointsToData);
  Found Length = member(Type, {"_M_string_length"});
  // An allocator that has members of its own comes before the pointer.
  if (Data && !Data.Offset && (sizeOf(&Type) == 8 || sizeOf(&Type) == 32))
    return stringOf(pointeeOf(Data.Type), sizeOf(&Type));
  return contiguous(TypeKind::Text, Data, Length);
}

Result stringView(Record Type) {
  return asView(contiguous(TypeKind::Text,
                           member(Type, {"_M_str", "__data_"}, pointsToData),
                           member(Type, {"_M_len", "__size_"})));
}

} // namespace lstrace::library

#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// The three layouts differ in their sizes.
static Result stringOf(const DIType *Unit, uint64_t Size) {
  auto At = [Unit](uint32_t Offset) { return Found{Offset, Unit}; };
  if (Size == 32)
    return container(TypeKind::Text, PartKind::Counted, Unit, At(0), At(8));
  if (Size == 24)
    return container(TypeKind::Text, PartKind::LibcxxString, Unit, At(16),
                     At(8));
  // libstdc++'s older ABI: a length, a capacity and a count of owners precede
  // the text.
  Result Shared =
      container(TypeKind::Text, PartKind::Prefixed, Unit, At(0), {});
  if (!Shared || Size != 8)
    return std::nullopt;
  Shared->How.Limit = 24;
  return Shared;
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
  if (Data && sizeOf(&Type) == 8)
    return stringOf(pointeeOf(Data.Type), 8);
  return contiguous(TypeKind::Text, PartKind::Counted, Data,
                    member(Type, {"_M_string_length"}));
}

Result stringView(Record Type) {
  return asView(contiguous(TypeKind::Text, PartKind::Counted,
                           member(Type, {"_M_str", "__data_"}, pointsToData),
                           member(Type, {"_M_len", "__size_"})));
}

} // namespace lstrace::library

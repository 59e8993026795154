// An outline goes into the same parts as `findChangedPart` in the reader does:
// the members of structs, and the elements of arrays that are not text.
#include "metadata/Outlines.h"

#include "format/Records.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {
namespace {

constexpr uint64_t MaxBits = 8 * MaxValueSize;

bool isScalar(TypeKind Kind) {
  using enum TypeKind;
  return is_contained({Signed, Unsigned, Bool, Char, Float, X87Float, BFloat,
                       Enum, Pointer, MemberPointer},
                      Kind);
}

struct OutlineMaker {
  ArrayRef<format::Type> Types;
  std::vector<Outline> Nodes = {};

  /// `Room` is how many bits of the node lie in what is compared of the object.
  void add(const format::Type &Layout, uint64_t FirstBit, uint64_t Room,
           uint64_t BitFieldSize = 0) {
    if (Layout.Kind == TypeKind::Wrapper)
      return addWrapped(Layout, FirstBit, Room, BitFieldSize);
    size_t Index = Nodes.size();
    Room = std::min(Room, BitFieldSize ? BitFieldSize : 8 * Layout.Size);
    Nodes.push_back({isScalar(Layout.Kind) ? Outline::Scalar : Outline::Whole,
                     uint16_t(FirstBit), uint16_t(Room)});
    if (Layout.Kind == TypeKind::Struct) {
      Nodes[Index].Is = Outline::Struct;
      addMembers(Layout, 0, Room);
    } else if (Layout.Kind == TypeKind::Array) {
      const format::Type &Element = Types[Layout.Element];
      if (Element.Kind == TypeKind::Char) {
        Nodes[Index].Is =
            Element.Size == 1 ? Outline::CharArray : Outline::Whole;
      } else if (Element.Size) {
        Nodes[Index].Is = Outline::Array;
        add(Element, 0, Room);
        // The element's size is the array's stride, also if it is a wrapper.
        Nodes[Index + 1].Bits =
            std::min(Room, 8 * Element.Size) - Nodes[Index + 1].FirstBit;
      }
    }
    Nodes[Index].Nested = Nodes.size() - Index - 1;
  }

  void addWrapped(const format::Type &Wrapper, uint64_t FirstBit, uint64_t Room,
                  uint64_t BitFieldSize) {
    size_t Index = Nodes.size();
    uint64_t Skipped = std::min(8 * Wrapper.Offset, Room);
    add(Types[Wrapper.Element], FirstBit + Skipped, Room - Skipped,
        BitFieldSize);
    // The reader shows no old value for a wrapper.
    if (Nodes[Index].Is == Outline::Scalar)
      Nodes[Index].Is = Outline::Whole;
  }

  /// The members of an anonymous struct or union count as its holder's.
  void addMembers(const format::Type &Record, uint64_t FirstBit,
                  uint64_t Room) {
    for (const Member &Each : Record.Members) {
      uint64_t Start = FirstBit + Each.BitOffset;
      if (Start >= Room)
        continue;
      if (Each.Name)
        add(Types[Each.Type], Start, Room - Start, Each.BitSize);
      else
        addMembers(Types[Each.Type], Start, Room);
    }
  }
};

} // namespace

std::vector<Outline> makeOutline(ArrayRef<format::Type> Types, TypeId Id) {
  if (isScalar(Types[Id].Kind))
    return {};
  OutlineMaker Maker = {Types};
  Maker.add(Types[Id], 0, MaxBits);
  return std::move(Maker.Nodes);
}

} // namespace lstrace

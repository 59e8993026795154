// The parts of an object that are not simply copied. The plugin lists them for
// each type, and the runtime follows the list. docs/reference/values.md
// explains them.
#ifndef LSTRACE_FORMAT_VALUEPARTS_H
#define LSTRACE_FORMAT_VALUEPARTS_H

#include "format/Records.h"

namespace lstrace::format {

/// Each comment says what the fields of the part's Walk mean.
enum class PartKind : uint16_t {
  End,
  /// Neither copied nor compared: a skipped member, or what may overlap one.
  Hidden,
  /// Like Hidden, but no reader looks at it, so zeros may stand for it.
  Padding,
  /// One byte, of which only the bits that are set in `Limit` have a meaning.
  PartialByte,
  /// Compared, but not copied, as it has no known layout.
  Opaque,
  /// Hidden, unless this virtual base is where it is in a complete object: the
  /// entry `Limit` bytes before the vtable that `First` points at must be the
  /// distance from `First` to the part. `First` is an offset in the object.
  VirtualBase,
  /// An optional or a variant. `Length` is the index of what it holds. Nested
  /// in it are Alternatives, of which the last is for any other index.
  Choice,
  /// For the index `Limit`. Its nested list is for the whole Choice.
  Alternative,

  /// Takes no bytes. The formulas of the container that follows are nested in
  /// it.
  Formulas,
  /// A node of a formula. Its operands are nested in it.
  Operation,
  /// Takes no bytes, and starts the list of a referent. Nested in it are
  /// Alternatives, each for the subclass of `Size` bytes whose vtable's symbol
  /// has the hash `Limit`. For any other class, the rest of the list holds.
  Subclasses,

  // These take no bytes. They add the text that the pointer there leads to.
  /// Of units of `ElementSize` bytes. `Limit` may be MayBeUnwritten.
  CString,
  /// A CString, of at most as many bytes as the word after the pointer says.
  BoundedCString,
  FunctionName,
  /// Of the object that is there, or that the pointer there points at.
  DynamicType,
  PointeeType,
  /// The pointer is to the function that manages an erased type's target, and
  /// that target is `Limit` bytes before the pointer.
  ManagedTarget,
  /// The pointer is to a vtable's pointer, and that target follows.
  VirtualTarget,
  /// Of a weak pointer, which has expired if its count of owners is `Limit`.
  Expiry,

  // Containers, from here to the end. The nested list is for each element.
  /// `First` points at `Length` elements, of which there are at most `Limit`,
  /// if that is not 0.
  Counted,
  /// Counted, of plain bytes and with a length of 64 bits.
  String,
  /// From the pointer `First` up to the pointer `Length`, which is not past the
  /// pointer `Other`.
  Bounded,
  /// `First` points at `Limit` elements.
  Fixed,
  /// Counted, unless bit 0 is clear: then it is in the object.
  LibcxxString,
  /// Their number is `Limit` bytes before the elements.
  Prefixed,
  /// `First` points at `Length` bits.
  CountedBits,
  /// Each of `First` and `Length` is a pointer and then a bit's number.
  BoundedBits,
  /// Blocks of `Limit` elements. `First` points at the blocks' pointers, and
  /// `Other` is the index of the first of `Length` elements.
  CountedBlocks,
  /// Each of `First` and `Length` is an element's pointer, its block's start
  /// and end, and the pointer to that block's pointer.
  BoundedBlocks,
  /// `Length` nodes from `First`, each linked by `Next` to the one after it.
  /// With `Previous`, they and the container form a ring.
  Chain,
  /// `Length` nodes under the root `First`. `Previous` and `Next` are the left
  /// and right children.
  Tree,
  /// Its formulas give the number of elements, and the address of the first.
  /// They start `Limit` entries before it. `First` is the offset of 8 bytes
  /// that every constructor writes.
  ComputedRow,
  /// Likewise, but they give the number of elements, the number of slots, and
  /// the address of the element in a slot, which is 0 if the slot is vacant.
  ComputedSlots,
};

/// A `char *` may point at a buffer that has yet to be filled. It has a text
/// only if its bytes look like one.
inline constexpr uint32_t MayBeUnwritten = 1;

/// What a node of a formula computes, in unsigned numbers of 64 bits.
enum class Operator : uint16_t {
  Constant,
  Member,  ///< The number at that offset in the container.
  Address, ///< Of that offset in the container.
  Slot,    ///< The number of the slot that is being looked at.
  Load,    ///< The number at the address that its operand gives.
  Choose,  ///< Its second operand if its first is not 0, and else its third.
  Add,
  Subtract,
  Multiply,
  And,
  ShiftRight,
  Less,
};

constexpr uint32_t hashOfSymbol(const uint8_t *Name, uint64_t Size) {
  uint32_t Hash = 2166136261;
  while (Size--)
    Hash = (Hash ^ *Name++) * 16777619;
  return Hash;
}

/// A change to such a part is found by a hash of it, and not by its bytes.
constexpr bool isHashed(PartKind Kind) {
  using enum PartKind;
  return Kind == Opaque || Kind == Choice || Kind >= Counted;
}

/// What a trace holds of a PartialByte. The fill for unset memory stays whole,
/// so that the reader still knows it.
constexpr uint8_t maskedByte(uint8_t Byte, uint8_t Meaningful) {
  return Byte == UnsetByte ? Byte : Byte & Meaningful;
}

/// Where a container keeps what leads to its elements.
struct Walk {
  static constexpr uint16_t Absent = UINT16_MAX;

  uint32_t ElementSize = 0;
  uint32_t Limit = 0;
  /// Offsets in the part.
  uint16_t First = 0;
  uint16_t Length = Absent;
  uint16_t Other = Absent;
  uint16_t LengthSize = sizeof(uint64_t);
  /// Offsets in a node. The links come before the element.
  uint16_t Next = Absent;
  uint16_t Previous = Absent;
  uint16_t Parent = Absent;
  uint16_t Element = 0;
};

/// A node has at most this many bytes before its element.
inline constexpr unsigned MaxNodeHead = 128;

/// A list is in the order of the offsets, and ends with an End.
struct ValuePart {
  PartKind Kind = PartKind::End;
  /// Its value does not change with the memory that it looks at.
  bool IsView = false;
  /// It is shown as a string, and so without its last element if it is cut.
  bool IsText = false;
  uint16_t Offset = 0;
  uint16_t Size = 0;
  /// This many entries after it are nested in it, with their End.
  uint32_t Nested = 0;
  Walk How = {};

  const ValuePart *next() const { return this + 1 + Nested; }
  const ValuePart *nestedList() const { return Nested ? this + 1 : nullptr; }
  /// `Number` is a constant or an offset, and `Size` that of what is read.
  static ValuePart operation(Operator Applied, uint64_t Number, uint64_t Size) {
    return {.Kind = PartKind::Operation,
            .How = {.ElementSize = uint32_t(Number >> 32),
                    .Limit = uint32_t(Number),
                    .First = uint16_t(Applied),
                    .LengthSize = uint16_t(Size)}};
  }
  Operator applied() const { return Operator(How.First); }
  uint64_t number() const {
    return uint64_t(How.ElementSize) << 32 | How.Limit;
  }
  /// For a computed container: the first of its formulas.
  const ValuePart *formulas() const { return this - How.Limit; }
  /// For a Choice: the list for what it holds.
  const ValuePart *alternative(uint64_t Index) const {
    const ValuePart *Each = nestedList();
    while (Each->How.Limit != Index && Each->next()->Kind != PartKind::End)
      Each = Each->next();
    return Each->nestedList();
  }
};

/// A node in the tree of the parts of a type that a path can name. When a call
/// changes an object that it was handed, only the smallest node that holds the
/// whole change is shown, and so only that node is recorded.
struct Outline {
  enum Kind : uint16_t {
    Scalar,    ///< Its old value is shown too.
    CharArray, ///< What follows its NUL matters only as far as it has changed.
    Whole,     ///< Any other part that a path does not go into.
    Struct,    ///< Its members follow it.
    Array,     ///< Its first element follows it.
  };
  Kind Is = Whole;
  /// From the start of the node that it is in.
  uint16_t FirstBit = 0;
  uint16_t Bits = 0;
  /// This many entries after it are nested in it.
  uint16_t Nested = 0;

  const Outline *next() const { return this + 1 + Nested; }
};

} // namespace lstrace::format

#endif

// What the plugin emits for a type that cannot simply be copied: compiled
// routines that write its tokens (see Packing.h), and constants that lead the
// runtime to those routines. docs/internals/captures.md explains the design.
#ifndef LSTRACE_FORMAT_TYPELAYOUT_H
#define LSTRACE_FORMAT_TYPELAYOUT_H

#include "format/Records.h"

namespace lstrace::format {

/// Where the next token goes. It is passed along and returned, so that it stays
/// in a register.
using PackCursor = uint8_t *;

/// The fields of a capture in progress that compiled routines use.
struct PackState {
  /// Up to this cursor, a routine may write MaxInlineRun bytes and two tokens
  /// by itself, and may read any address. Null if it must always call a hook.
  PackCursor InlineEnd;
  /// The bytes of elements that one container may have: `contents`.
  uint64_t Limit;
  /// What is left of BudgetFactor times that, which is for all that the
  /// outermost container holds, at any depth.
  uint64_t Budget;
  /// Another thread may free a container's elements while they are copied.
  bool MayRace;
  /// The tokens are written only to be hashed.
  bool IsComparing;
  /// Cleared once the tokens have bytes that no trace may hold.
  bool IsRecordable;
};
inline constexpr unsigned MaxInlineRun = 64;
inline constexpr unsigned BudgetFactor = 16;

/// Containers inside this many others are not copied. That also ends the
/// recursion of a type that holds a vector of itself.
inline constexpr unsigned MaxNesting = 3;

/// Writes the tokens of the object at `Address`, whose bytes are at `Data`. The
/// routine of a container's element does so for `Count` objects in a row.
using CaptureRoutine = PackCursor(PackState *Out, PackCursor At,
                                  const uint8_t *Data, uintptr_t Address,
                                  uint64_t Count);

struct Located {
  uint64_t First, Count;
};
/// Works out a container's formulas. ContainerKind says what the result means.
using LocateRoutine = Located(PackState *Out, const uint8_t *Data,
                              uintptr_t Address, uint64_t Slot);
/// The count of a container whose members contradict each other.
inline constexpr uint64_t UnsoundCount = UINT64_MAX - 1;

enum class ContainerKind : uint8_t {
  /// `Count` elements lie one after the other, from the address `First`.
  Row,
  /// Likewise, but each element is one bit.
  Bits,
  /// `Count` elements lie in `First` slots. `LocateSlot` gives the address of
  /// the element in a slot, or 0 for a vacant slot, and the number of elements
  /// that lie in a row from there.
  Slots,
  /// `Count` nodes from the node `First`, or UnknownCount. With a `Previous`
  /// link, the nodes and the container form a ring.
  Chain,
  /// `Count` nodes under the root `First`. `Previous` and `Next` are a node's
  /// left and right children.
  Tree,
};

struct ContainerShape {
  static constexpr uint16_t NoLink = UINT16_MAX;

  uint32_t ElementSize = 0;
  /// Of the container's own object.
  uint16_t OwnSize = 0;
  /// The offset of 8 bytes that every constructor writes. Where the container
  /// has a pointer to its elements or its first node, that is the pointer.
  uint16_t Anchor = 0;
  /// Offsets in a node. The links come before the element.
  uint16_t Next = NoLink, Previous = NoLink, Parent = NoLink, Element = 0;
  ContainerKind Kind = ContainerKind::Row;
  /// Its value does not change with the memory that it looks at.
  bool IsView = false;
  /// It is shown as a string, and so without its last element if it is cut.
  bool IsText = false;
  /// It is in no other container.
  bool IsOutermost = false;
  uint32_t Unused = 0;
};

/// A node has at most this many bytes before its element.
inline constexpr unsigned MaxNodeHead = 128;

struct ContainerLayout {
  LocateRoutine *Locate, *LocateSlot;
  /// Null if the elements are simply copied.
  CaptureRoutine *CaptureElements;
  ContainerShape Shape;
};

enum class PartKind : uint16_t {
  /// Neither copied nor compared: a skipped member, or what may overlap one.
  Hidden,
  /// Hidden, unless this virtual base is where it is in a complete object. The
  /// vtable's pointer is at `Anchor` in the object, and the entry `Detail`
  /// bytes before that vtable must be the distance from there to the part.
  VirtualBase,

  // A change to one of these three is found by a hash of its tokens. It has not
  // been constructed while the `Detail` bytes at its `Anchor` hold the fill.
  Container,
  /// An optional or a variant. Those bytes are the index of what it holds.
  Choice,
  /// Compared, but not copied, as it has no known layout.
  Opaque,

  // The rest take no bytes. They add the text that the pointer there leads to.
  /// Of units of `Anchor` bytes. `Detail` may be MayBeUnwritten.
  CString,
  /// A CString, of at most as many bytes as the word after the pointer says.
  BoundedCString,
  FunctionName,
  /// Of the object that is there, or that the pointer there points at.
  DynamicType,
  PointeeType,
  /// The pointer is to the function that manages an erased type's target, and
  /// that target is `Detail` bytes before the pointer.
  ManagedTarget,
  /// The pointer is to a vtable's pointer, and that target follows.
  VirtualTarget,
  /// Of a weak pointer, which has expired if its count of owners is `Detail`.
  Expiry,
};

constexpr bool isHashed(PartKind Kind) {
  return Kind == PartKind::Container || Kind == PartKind::Choice ||
         Kind == PartKind::Opaque;
}
constexpr bool isText(PartKind Kind) { return Kind >= PartKind::CString; }

/// A `char *` may point at a buffer that has yet to be filled. It has a text
/// only if its bytes look like one.
inline constexpr uint32_t MayBeUnwritten = 1;

/// A stretch of an object that is not simply copied.
struct PartPlace {
  PartKind Kind = PartKind::Hidden;
  uint16_t Offset = 0, Size = 0, Anchor = 0;
  uint32_t Detail = 0;
};

struct PartLayout {
  /// Null unless the part is hashed.
  CaptureRoutine *Capture;
  PartPlace Place;
  /// Which of the object's hashes is the part's.
  uint32_t HashIndex;
};

struct TypeLayout {
  /// For the whole object. Null if it has a text, which only the runtime adds.
  CaptureRoutine *Capture;
  /// For each byte, the bits that are copied and compared as they are. Those of
  /// padding and of the parts are clear.
  const uint8_t *Shown;
  /// In the order of their offsets.
  const PartLayout *Parts;
  /// The classes that a referent of this type may turn out to have.
  const TypeLayout *Subclasses;
  uint32_t Size, PartCount, SubclassCount;
  /// For a subclass, the hashOfSymbol of its vtable.
  uint32_t VtableHash;
};

constexpr uint32_t hashOfSymbol(const uint8_t *Name, uint64_t Size) {
  uint32_t Hash = 2166136261;
  while (Size--)
    Hash = (Hash ^ *Name++) * 16777619;
  return Hash;
}

} // namespace lstrace::format

#endif

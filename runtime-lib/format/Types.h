// The layouts in a translation unit's table. Table.h says how they are encoded.
#ifndef LSTRACE_FORMAT_TYPES_H
#define LSTRACE_FORMAT_TYPES_H

#include "format/Extent.h"

#include <tuple>
#include <vector>

namespace lstrace::format {

/// Indices into Symbols' vectors. String 0 is empty, and type 0 is Opaque.
using StringId = uint32_t;
using TypeId = uint32_t;

enum class TypeKind : uint8_t {
  Opaque, ///< The debug info has no layout for it.
  Signed,
  Unsigned,
  Bool,
  Char,
  Float,    ///< IEEE, of `Size` bytes.
  X87Float, ///< The first 10 bytes count.
  BFloat,
  Enum, ///< `Element` is its integer type. `Count` is 1 if it is of flags.
  /// Also a reference that is a member. With an `Element`, it is an argument
  /// whose capture goes on with a Sequence of at most one of those.
  Pointer,
  Struct,      ///< The members of base classes are among its own.
  Union,       ///< An anonymous struct or union is a member with no name.
  Array,       ///< `Count` of `Element`. With `Size` 0, the event has the size.
  Wrapper,     ///< Shown as the `Element` at `Offset`: std::array, unique_ptr.
  Optional,    ///< The `Element` at `Offset`, if the byte at `Count` is not 0.
  Sequence,    ///< `Element`s, found by `Extent`.
  Text,        ///< A Sequence that is shown as a string; UTF-8, -16 or -32.
  Map,         ///< A Sequence of structs of `first` and `second`.
  BitSequence, ///< A Sequence of bools, one a bit.
  Referent,    ///< A Sequence of one, which is shown as that one.
  Bitset,      ///< `Count` bools in the object, one a bit.
  Tuple,       ///< A Struct that is shown as an array.
  /// One of the `Members`, by the index of `Count` bytes at `Offset`. With any
  /// other index it is the `Element` at offset 0; or else null, as is a member
  /// of type 0.
  Variant,
  /// The `Enumerators` name the data members, by their offsets.
  MemberPointer,
};

constexpr bool isContainer(TypeKind Kind) {
  using enum TypeKind;
  return Kind == Sequence || Kind == Text || Kind == Map ||
         Kind == BitSequence || Kind == Referent;
}

struct Member {
  StringId Name = 0;
  TypeId Type = 0;
  uint64_t BitOffset = 0;
  /// 0 unless it is a bit-field.
  uint32_t BitSize = 0;

  static auto fields(auto &M) {
    return std::tie(M.Name, M.Type, M.BitOffset, M.BitSize);
  }
};

struct Enumerator {
  StringId Name = 0;
  /// Extended to 64 bits, by its sign if it has one.
  uint64_t Value = 0;

  static auto fields(auto &E) { return std::tie(E.Name, E.Value); }
};

/// A layout. It refers only to types with a smaller id.
struct Type {
  TypeKind Kind = TypeKind::Opaque;
  StringId Name = 0;
  uint64_t Size = 0;
  TypeId Element = 0;
  /// For an integer: its width in bits, if that is less than its size's.
  /// For a container: 1 if it is a view, whose elements are another object's.
  uint64_t Count = 0;
  uint64_t Offset = 0;
  ExtentRule Extent;
  std::vector<Member> Members;
  std::vector<Enumerator> Enumerators;
  /// For a Struct behind a reference: the classes that it may be the base of,
  /// each named by the symbol of its vtable.
  std::vector<Member> Subclasses;

  static auto fields(auto &T) {
    return std::tie(T.Kind, T.Name, T.Size, T.Element, T.Count, T.Offset,
                    T.Extent.Kind, T.Extent.Pointer, T.Extent.Length,
                    T.Extent.ElementSize, T.Members, T.Enumerators,
                    T.Subclasses);
  }
};

} // namespace lstrace::format

#endif

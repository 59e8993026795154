// A table's layouts after validation, with pointers in place of indices.
// format/Types.h explains the fields.
#ifndef LSTRACE_VALUES_TYPES_H
#define LSTRACE_VALUES_TYPES_H

#include "format/Types.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace lstrace {

using format::TypeKind;
struct Type;

struct Member {
  llvm::StringRef Name;
  const Type *Layout;
  uint64_t BitOffset;
  /// 0 unless it is a bit-field.
  uint32_t BitSize;
};

struct Enumerator {
  llvm::StringRef Name;
  uint64_t Value;
};

/// A set of these tells whether a store could change what a view shows.
enum DataKinds : uint8_t { ByteData = 1, WiderData = 2 };

struct Type {
  TypeKind Kind = TypeKind::Opaque;
  llvm::StringRef Name;
  uint64_t Size = 0;
  /// Null for the kinds that have none.
  const Type *Element = nullptr;
  uint64_t Count = 0;
  uint64_t Offset = 0;
  format::ExtentRule Extent;
  std::vector<Member> Members;
  std::vector<Enumerator> Enumerators;
  std::vector<Member> Subclasses;
  /// How many levels of types lie beneath this one.
  unsigned Depth = 0;
  /// Without a record's tail padding, which is not always copied.
  uint64_t DataSize = 0;
  /// The DataKinds that an object holds in its own bytes and containers, and
  /// those that it only shows, through views such as std::span.
  uint8_t Owned = 0, Borrowed = 0;

  bool isRecord() const {
    return Kind == TypeKind::Struct || Kind == TypeKind::Union;
  }
  bool isView() const { return format::isContainer(Kind) && Count == 1; }
  bool isCharArray() const {
    return Kind == TypeKind::Array && Element->Kind == TypeKind::Char;
  }
};

/// Checks each index, offset and size. False if any is unsound. The types point
/// into `Strings`, and at each other.
bool linkTypes(llvm::ArrayRef<format::Type> Raw,
               llvm::ArrayRef<std::string> Strings, std::vector<Type> &Linked);

/// Reads a `T` that may not be aligned.
template <typename T> T loadUnaligned(const uint8_t *Bytes) {
  T Loaded;
  std::memcpy(&Loaded, Bytes, sizeof Loaded);
  return Loaded;
}

} // namespace lstrace

#endif

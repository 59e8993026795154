// The classes that are shown by their meaning, and not by their members: those
// of the standard library and of some others, and those that the user
// describes.
#ifndef LSTRACE_PASSES_TYPES_LIBRARYTYPES_H
#define LSTRACE_PASSES_TYPES_LIBRARYTYPES_H

#include "ValueDescription.h"
#include "format/Types.h"
#include "types/Members.h"
#include "types/TypeMarks.h"

#include "llvm/Support/Error.h"

namespace lstrace {

/// Its first fields mean what format::Type's do.
struct LibraryType {
  format::TypeKind Kind;
  const llvm::DIType *Element = nullptr;
  uint64_t Offset = 0;
  uint64_t Count = 0;
  /// Of a Tuple or a Variant.
  std::vector<DataMember> Members = {};
  ContainerDescription Container = {};
  /// It does not own its elements.
  bool IsView = false;
  /// It is a pointer that keeps its object alive.
  bool OwnsPointee = false;
  /// For a Wrapper of a pointer: the part that gives it a text, if any.
  std::optional<format::PartPlace> Remark = {};
};

bool isInStandardLibrary(const llvm::DIType &Type);
/// The standard library, or another whose containers are known.
bool isInKnownLibrary(const llvm::DIType &Type);

std::optional<LibraryType> asLibraryType(const llvm::DIType *Type);

/// The error says which member does not fit.
llvm::Expected<LibraryType> describeView(const llvm::DICompositeType &Class,
                                         ViewMembers Names);

/// Whether part of the value is in memory that the object owns elsewhere.
bool ownsContents(const llvm::DIType *Type);

/// Whether the object owns memory that is no part of its value: it, or a part
/// of it, has a pointer and a destructor of its own.
bool ownsUnseenMemory(const llvm::DIType *Type);

} // namespace lstrace

#endif

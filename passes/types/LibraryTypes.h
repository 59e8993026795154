// The standard library's types that are shown by their meaning, and not by
// their members. It knows libstdc++ and libc++.
#ifndef LSTRACE_PASSES_TYPES_LIBRARYTYPES_H
#define LSTRACE_PASSES_TYPES_LIBRARYTYPES_H

#include "format/Table.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <optional>

namespace lstrace {

/// Its fields mean what format::Type's do.
struct LibraryType {
  format::TypeKind Kind;
  const llvm::DIType *Element;
  uint64_t Offset = 0;
  uint64_t Count = 0;
  format::ExtentRule Extent = {};
  /// It does not own its elements.
  bool IsView = false;
};

std::optional<LibraryType> asLibraryType(const llvm::DIType *Type);

/// Whether part of the value is in memory that the object owns elsewhere.
bool ownsContents(const llvm::DIType *Type);

} // namespace lstrace

#endif

// Lists the parts of a type that the runtime does not simply copy.
#ifndef LSTRACE_PASSES_METADATA_PARTLISTS_H
#define LSTRACE_PASSES_METADATA_PARTLISTS_H

#include "format/ValueParts.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace lstrace {

/// Containers inside this many others are not copied. It also ends the
/// recursion of a type that holds a vector of itself.
inline constexpr unsigned MaxNesting = 3;

/// With its End; or empty, if copying all of the bytes will do.
using PartList = std::vector<format::ValuePart>;

/// Whether a scalar is an x87 float, or a complex number of two.
using IsX87Test = llvm::function_ref<bool(const llvm::DIType &)>;

enum class Usage : uint8_t {
  Object,
  /// An object behind a pointer or a reference, which may be a base of a larger
  /// one.
  Referent,
  /// A view that is handed to code that may write its elements.
  WrittenView,
};

PartList partsOf(const llvm::DIType *Type, Usage Used, IsX87Test IsX87);

/// The list that a constant of SymbolTable's holds.
PartList partsIn(const llvm::Value &List);

} // namespace lstrace

#endif

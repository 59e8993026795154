// Works out from a type's debug info how a value of that type is captured.
#ifndef LSTRACE_PASSES_METADATA_DESCRIPTIONS_H
#define LSTRACE_PASSES_METADATA_DESCRIPTIONS_H

#include "ValueDescription.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace lstrace {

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

ValueDescription describeValue(const llvm::DIType *Type, Usage Used,
                               IsX87Test IsX87);

/// For a pointer to text, or for such a pointer and then a bound.
ValueDescription describeTextPointer(const llvm::DIType *Pointer,
                                     bool IsBounded);

/// For a pointer, and then a second pointer to the struct that is shown beside
/// it. The second is null if nothing is to be shown.
/// Of the struct, only the scalars are copied.
ValueDescription describePointerWithPointee(ValueDescription Pointee);

} // namespace lstrace

#endif

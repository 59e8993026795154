// Lists the parts of a type that a change's path can end at.
#ifndef LSTRACE_PASSES_METADATA_OUTLINES_H
#define LSTRACE_PASSES_METADATA_OUTLINES_H

#include "format/Outline.h"
#include "format/Types.h"

#include "llvm/ADT/ArrayRef.h"

namespace lstrace {

/// Empty for a scalar, whose change is shown whole, with its old value.
std::vector<format::Outline> makeOutline(llvm::ArrayRef<format::Type> Types,
                                         format::TypeId Id);

} // namespace lstrace

#endif

// Compiles the descriptions of values into the constants and routines of
// format/TypeLayout.h.
#ifndef LSTRACE_PASSES_CAPTURES_LAYOUTS_H
#define LSTRACE_PASSES_CAPTURES_LAYOUTS_H

#include "llvm/IR/Module.h"

namespace lstrace {

/// Replaces each ValueDescription's constant by its format::TypeLayout. It runs
/// after the optimizer, so a type that ends up in no capture costs nothing.
void compileDescriptions(llvm::Module &M);

} // namespace lstrace

#endif

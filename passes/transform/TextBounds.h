// The text behind a `const char *` that comes with a length need not end in a
// NUL. What follows it is other data, which may be a secret.
#ifndef LSTRACE_PASSES_TRANSFORM_TEXTBOUNDS_H
#define LSTRACE_PASSES_TRANSFORM_TEXTBOUNDS_H

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

/// The most bytes of text that `Pointer` can lead to, as an i64. Null if
/// nothing in the builder's function bounds it.
llvm::Value *textBound(llvm::IRBuilderBase &Builder, llvm::Value *Pointer);

} // namespace lstrace

#endif

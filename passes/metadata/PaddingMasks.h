// Does in registers what a capture routine does, for the types that only leave
// bits out. A small struct or optional then needs no capture.
#ifndef LSTRACE_PASSES_METADATA_PADDINGMASKS_H
#define LSTRACE_PASSES_METADATA_PADDINGMASKS_H

#include "ValueDescription.h"

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

/// For the first `Size` bytes of such a value.
bool isMaskable(const ValueDescription &Described, uint64_t Size);

/// `Words` are an object's bytes, as i64s. `Described` must be maskable.
void clearPadding(llvm::IRBuilderBase &Builder,
                  const ValueDescription &Described,
                  llvm::MutableArrayRef<llvm::Value *> Words);

} // namespace lstrace

#endif

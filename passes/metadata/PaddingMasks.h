// Does in registers what the runtime does with a list of parts, for the lists
// that only leave bits out. A small struct or optional then needs no capture.
#ifndef LSTRACE_PASSES_METADATA_PADDINGMASKS_H
#define LSTRACE_PASSES_METADATA_PADDINGMASKS_H

#include "metadata/PartLists.h"

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

bool isMaskable(const PartList &Parts);

/// `Words` are an object's bytes, as i64s. `Parts` must be maskable.
void clearPadding(llvm::IRBuilderBase &Builder, const PartList &Parts,
                  llvm::MutableArrayRef<llvm::Value *> Words);

} // namespace lstrace

#endif

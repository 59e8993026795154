// What one file knows of a symbol and others need to. The defining file adds a
// weak symbol, and the others test whether the linker has found it.
#ifndef LSTRACE_PASSES_TRANSFORM_LINKNOTES_H
#define LSTRACE_PASSES_TRANSFORM_LINKNOTES_H

#include "llvm/IR/IRBuilder.h"

namespace lstrace {

enum class LinkNote : uint8_t {
  Traced,  ///< A function records its own writes.
  Skipped, ///< A global has LSTRACE_SKIP.
};

/// Does nothing for a symbol that no other file can use without defining it.
void addLinkNote(LinkNote Note, const llvm::GlobalObject &Subject);
/// As an i1.
llvm::Value *hasLinkNote(llvm::IRBuilderBase &Builder, LinkNote Note,
                         const llvm::GlobalObject &Subject);

/// The note that the program has secrets. The runtime tests it too.
void addSecretsNote(llvm::Module &M);
/// As an i1.
llvm::Value *hasSecretsNote(llvm::IRBuilderBase &Builder);

} // namespace lstrace

#endif

// The questions about types that only the naming of writes asks.
#ifndef LSTRACE_PASSES_ANALYSIS_TYPEQUERIES_H
#define LSTRACE_PASSES_ANALYSIS_TYPEQUERIES_H

#include "types/DebugTypes.h"

namespace lstrace {

bool isArray(const llvm::DIType *Type);
/// A `const char *`.
bool isCString(const llvm::DIType *Type);
/// A pointer to characters of any kind, which has a text.
bool pointsAtText(const llvm::DIType *Type);
/// Whether reading all of it could disturb a device.
bool hasVolatilePart(const llvm::DIType *Type);

/// Without its scope or template arguments.
llvm::StringRef classNameOf(const llvm::DIType *Type);
llvm::SmallVector<const llvm::DIDerivedType *, 2>
basesOf(const llvm::DIType *Class);
/// The class itself, or one of its bases at any depth, if it has that name.
const llvm::DIType *findClass(const llvm::DIType *Class, llvm::StringRef Name);
/// The first of the class's template arguments that is a type.
const llvm::DIType *firstTypeArgument(const llvm::DIType *Class);

} // namespace lstrace

#endif

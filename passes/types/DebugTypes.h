// Questions about the types in debug info.
#ifndef LSTRACE_PASSES_TYPES_DEBUGTYPES_H
#define LSTRACE_PASSES_TYPES_DEBUGTYPES_H

#include "types/Members.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace lstrace {

/// Without typedefs and qualifiers. Null is void.
const llvm::DIType *stripped(const llvm::DIType *Type);
/// In bytes; 0 for void, an undefined type or a variable array.
uint64_t sizeOf(const llvm::DIType *Type);
/// Without a struct's tail padding, which may hold another object.
uint64_t dataSizeOf(const llvm::DIType *Type);

bool isPointer(const llvm::DIType *Type);
bool isReference(const llvm::DIType *Type);
bool isFloat(const llvm::DIType *Type);
bool isComplex(const llvm::DIType *Type);
bool isConst(const llvm::DIType *Type);
/// `char` or a wide character, but not `signed char` or `unsigned char`.
bool isCharacter(const llvm::DIType *Type);
bool isVolatile(const llvm::DIType *Type);
/// A struct, class, union, array or complex number.
bool isAggregate(const llvm::DIType *Type);
/// A struct, class or union.
bool isRecord(const llvm::DIType *Type);
bool isUnion(const llvm::DIType *Type);
/// Null unless it is a record.
const llvm::DICompositeType *asRecord(const llvm::DIType *Type);
/// What a pointer or reference refers to.
const llvm::DIType *pointeeOf(const llvm::DIType *Type);

/// An array's counts, outermost first. 0 is one that is not constant.
llvm::SmallVector<uint64_t, 2> dimensionsOf(const llvm::DICompositeType &Array);

} // namespace lstrace

#endif

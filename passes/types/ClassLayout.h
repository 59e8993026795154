// The facts of the Itanium ABI's layout that the debug info leaves out.
#ifndef LSTRACE_PASSES_TYPES_CLASSLAYOUT_H
#define LSTRACE_PASSES_TYPES_CLASSLAYOUT_H

#include "llvm/IR/DebugInfoMetadata.h"

namespace lstrace {

/// In bytes. A packed struct's is known only if its layout shows that it is.
uint64_t alignmentOf(const llvm::DIType *Type);

/// Whether it starts with a pointer to a vtable.
bool isDynamic(const llvm::DIType *Type);

/// Whether a derived class may put its members in this one's tail padding.
bool lendsTailPadding(const llvm::DICompositeType &Record);

struct VirtualBase {
  const llvm::DICompositeType *Type;
  /// In a complete object. The size is without its own virtual bases.
  uint64_t Offset, Size;
  /// The offset of a vtable pointer, and how far before that vtable the base's
  /// distance from the pointer is.
  uint64_t VtablePointer, Slot;
};

/// Those that hold data, in the order of their offsets. Empty if the offsets
/// that were worked out do not add up to the class's size.
llvm::SmallVector<VirtualBase, 0>
virtualBasesOf(const llvm::DICompositeType &Record);

} // namespace lstrace

#endif

// A function for each library type, and what they have in common. Each finds
// members by the names that either library gives them, and gives up if one is
// missing: the type is then shown by its members.
#ifndef LSTRACE_PASSES_TYPES_LIBRARY_DESCRIBERS_H
#define LSTRACE_PASSES_TYPES_LIBRARY_DESCRIBERS_H

#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

namespace lstrace::library {

using format::PartKind;
using format::TypeKind;
using Record = const llvm::DICompositeType &;
using Result = std::optional<LibraryType>;
using Describer = Result(Record Type);

Describer string, stringView;
Describer vector, span, deque, bitset;
Describer list, forwardList, map, set, unorderedMap, unorderedSet;
Describer optional, variant, expected, tuple;
Describer array, atomic, adaptor, duration, timePoint, iterator, owningPointer,
    weakPointer, referenceWrapper;
Describer valarray, path, function, any;
Describer abslHashMap, abslHashSet, abslInlinedVector, abslSpan, abslStatusOr,
    abslStringView;
Describer boostVector, boostFlatMap, boostOptional, boostVariant;
Describer eigenMatrix;
Describer llvmArrayRef, llvmDenseMap, llvmDenseSet, llvmSmallString,
    llvmSmallVector, llvmStringRef;
Describer protobufString, protobufRepeated, protobufRepeatedPointers;
Describer qtByteArray, qtList, qtString, qtStringList;

struct Found {
  uint32_t Offset = 0;
  /// Null if there is no such member.
  const llvm::DIType *Type = nullptr;

  explicit operator bool() const { return Type; }
};

/// The shallowest member that has one of the names, and that `Fits`.
Found member(Found Outer, llvm::ArrayRef<llvm::StringRef> Names,
             bool (*Fits)(const llvm::DIType *) = nullptr);
inline Found member(Record Outer, llvm::ArrayRef<llvm::StringRef> Names,
                    bool (*Fits)(const llvm::DIType *) = nullptr) {
  return member({0, &Outer}, Names, Fits);
}
bool pointsToData(const llvm::DIType *Type);
bool isInteger(const llvm::DIType *Type);
/// For an element that the class's debug info does not name.
const llvm::DIType *basicType(Record For, llvm::StringRef Name, uint64_t Size,
                              unsigned Encoding);

/// Those of the template's arguments that are types, with packs expanded.
llvm::SmallVector<const llvm::DIType *> typeArgumentsOf(Record Type);
/// Null if there are too few.
const llvm::DIType *typeArgumentOf(Record Type, size_t Index);
/// Counts only the arguments that are numbers.
std::optional<uint64_t> numberArgumentOf(Record Type, size_t Index = 0);
/// A map's element, if its last argument is an allocator.
const llvm::DIType *entryOf(Record Map);

/// Nothing if `First` or the element's size is missing. `Length` may be.
Result container(TypeKind Kind, PartKind Shape, const llvm::DIType *Element,
                 Found First, Found Length);
/// Of what `First` points at. `Length` is needed.
Result contiguous(TypeKind Kind, PartKind Shape, Found First, Found Length);
Result asView(Result Container);
Result oneOf(llvm::ArrayRef<const llvm::DIType *> Alternatives, Found Storage,
             Found Index);

} // namespace lstrace::library

#endif

// A function for each library type, and what they have in common. Each finds
// members by the names that either library gives them, and gives up if one is
// missing: the type is then shown by its members.
#ifndef LSTRACE_PASSES_TYPES_LIBRARY_DESCRIBERS_H
#define LSTRACE_PASSES_TYPES_LIBRARY_DESCRIBERS_H

#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

namespace lstrace::library {

using format::ContainerKind;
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

/// The value of a member that is a number or a pointer.
inline Formula valueOf(Found Member) {
  return Formula::member(Member.Offset, sizeOf(Member.Type));
}
/// The first 8 bytes of a member.
inline Formula wordOf(Found Member) {
  return Formula::member(Member.Offset, sizeof(uint64_t));
}
inline Formula addressOf(Found Member) {
  return Formula::addressOf(Member.Offset);
}

// Each of these gives nothing if a member or the element's size is missing.
// format/TypeLayout.h explains `Anchor` and the formulas.

Result container(TypeKind Kind, ContainerKind Shape,
                 const llvm::DIType *Element, Found Anchor, Formula First,
                 Formula Count);
inline Result row(TypeKind Kind, const llvm::DIType *Element, Found Anchor,
                  const Formula &First, const Formula &Count) {
  return container(Kind, ContainerKind::Row, Element, Anchor, First, Count);
}
/// `Address` is that of the element in Formula::slot(), or 0 if it is vacant.
Result slots(TypeKind Kind, const llvm::DIType *Element, Found Anchor,
             const Formula &Count, const Formula &Slots, const Formula &Address,
             const Formula &InRow = 1);
/// A row of what the member `First` points at. `Length` is the member that has
/// their number, or that points past the last.
Result contiguous(TypeKind Kind, Found First, Found Length);
Result asView(Result Container);
Result oneOf(llvm::ArrayRef<const llvm::DIType *> Alternatives, Found Storage,
             Found Index);

} // namespace lstrace::library

#endif

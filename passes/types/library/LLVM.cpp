#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

static Result smallVectorOf(TypeKind Kind, const DIType *Element, Record Type) {
  Found First = member(Type, {"BeginX"}, pointsToData);
  Found Size = member(Type, {"Size"}, isInteger);
  Found Capacity = member(Type, {"Capacity"}, isInteger);
  if (!First || !Size || !Capacity)
    return std::nullopt;
  return row(Kind, Element, First, valueOf(First),
             valueOf(Size).atMost(valueOf(Capacity)));
}

Result llvmSmallVector(Record Type) {
  return smallVectorOf(TypeKind::Sequence, typeArgumentOf(Type, 0), Type);
}

Result llvmSmallString(Record Type) {
  return smallVectorOf(TypeKind::Text,
                       basicType(Type, "char", 1, dwarf::DW_ATE_signed_char),
                       Type);
}

static Result viewOf(TypeKind Kind, Record Type) {
  return asView(contiguous(Kind, member(Type, {"Data"}, pointsToData),
                           member(Type, {"Length"}, isInteger)));
}

Result llvmArrayRef(Record Type) { return viewOf(TypeKind::Sequence, Type); }

Result llvmStringRef(Record Type) { return viewOf(TypeKind::Text, Type); }

/// What LLVM's own DenseMapInfo puts at the start of an empty bucket, and of
/// one whose entry was erased.
static std::optional<std::pair<uint64_t, uint64_t>>
vacantKeysOf(const DIType *Key) {
  constexpr unsigned PointerShift = 12;
  if (isPointer(Key))
    return std::pair(UINT64_MAX << PointerShift, (UINT64_MAX - 1)
                                                     << PointerShift);
  if (stripped(Key) && stripped(Key)->getName() == "StringRef")
    return std::pair(UINT64_MAX, UINT64_MAX - 1);
  if (!isInteger(Key) || sizeOf(Key) == 1)
    return std::nullopt;
  const auto *Integer = cast<DIBasicType>(stripped(Key));
  bool IsSigned = Integer->getSignedness() == DIBasicType::Signedness::Signed;
  uint64_t Largest = maxUIntN(8 * sizeOf(Key) - IsSigned);
  return std::pair(Largest, IsSigned && Integer->getName() != "long"
                                ? Largest + 1
                                : Largest - 1);
}

static Result denseTable(TypeKind Kind, Record Type) {
  Found Buckets = member(Type, {"Buckets"}, pointsToData);
  Found Count = member(Type, {"NumEntries"}, isInteger);
  Found Capacity = member(Type, {"NumBuckets"}, isInteger);
  const DIType *Key = typeArgumentOf(Type, 0);
  const DIType *Traits =
      stripped(typeArgumentOf(Type, Kind == TypeKind::Map ? 2 : 1));
  auto Vacant = vacantKeysOf(Key);
  if (!Buckets || !Count || !Capacity || !member(Type, {"NumTombstones"}) ||
      !Vacant || !Traits || !Traits->getName().starts_with("DenseMapInfo<") ||
      !sizeOf(pointeeOf(Buckets.Type)))
    return std::nullopt;
  Formula Bucket =
      valueOf(Buckets) + Formula::slot() * sizeOf(pointeeOf(Buckets.Type));
  Formula Start =
      Bucket.load(std::min<uint64_t>(sizeOf(Key), sizeof(uint64_t)));
  return slots(
      Kind, Kind == TypeKind::Map ? pointeeOf(Buckets.Type) : Key, Buckets,
      valueOf(Count), valueOf(Capacity),
      Formula::choose(Start - Vacant->first,
                      Formula::choose(Start - Vacant->second, Bucket, 0), 0));
}

Result llvmDenseMap(Record Type) { return denseTable(TypeKind::Map, Type); }

Result llvmDenseSet(Record Type) {
  return denseTable(TypeKind::Sequence, Type);
}

} // namespace lstrace::library

#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// A pointer to a std::string, whose two lowest bits say who owns that.
Result protobufString(Record Type) {
  Found Tagged = member(member(Type, {"tagged_ptr_"}), {"ptr_"}, pointsToData);
  const DIType *String = nullptr;
  for (const DINode *Element : Type.getElements())
    if (const auto *Method = dyn_cast<DISubprogram>(Element);
        Method && Method->getName() == "Get")
      String = Method->getType()->getTypeArray()[0];
  if (!Tagged || !isReference(String))
    return std::nullopt;
  return row(TypeKind::Referent, stripped(pointeeOf(String)), Tagged,
             valueOf(Tagged) & ~uint64_t(3), 1);
}

/// Nothing unless the field has both a size and a capacity.
static std::optional<Formula> countOf(Record Type) {
  Found Size = member(Type, {"current_size_"}, isInteger);
  Found Capacity = member(Type, {"total_size_"}, isInteger);
  if (!Size || !Capacity)
    return std::nullopt;
  return valueOf(Size).atMost(valueOf(Capacity));
}

Result protobufRepeated(Record Type) {
  Found Elements = member(Type, {"arena_or_elements_"}, pointsToData);
  std::optional<Formula> Count = countOf(Type);
  if (!Elements || !Count)
    return std::nullopt;
  return row(TypeKind::Sequence, typeArgumentOf(Type, 0), Elements,
             valueOf(Elements), *Count);
}

/// Its block has a count, and then a pointer to each element.
Result protobufRepeatedPointers(Record Type) {
  constexpr uint64_t Word = sizeof(uint64_t);
  Found Block = member(Type, {"rep_"}, pointsToData);
  std::optional<Formula> Count = countOf(Type);
  if (!Block || !Count)
    return std::nullopt;
  return slots(TypeKind::Sequence, typeArgumentOf(Type, 0), Block, *Count,
               *Count,
               (valueOf(Block) + Word + Formula::slot() * Word).load(Word));
}

} // namespace lstrace::library

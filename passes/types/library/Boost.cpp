#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// The flat maps and sets hold such a vector. One with a pointer of a class
/// type, as in shared memory, is shown by its members.
static Result vectorIn(TypeKind Kind, Record Type) {
  Found First = member(Type, {"m_start"}, pointsToData);
  Found Size = member(Type, {"m_size"}, isInteger);
  Found Capacity = member(Type, {"m_capacity"}, isInteger);
  if (!First || !Size || !Capacity)
    return std::nullopt;
  return row(Kind, pointeeOf(First.Type), First, valueOf(First),
             valueOf(Size).atMost(valueOf(Capacity)));
}

Result boostVector(Record Type) { return vectorIn(TypeKind::Sequence, Type); }

Result boostFlatMap(Record Type) { return vectorIn(TypeKind::Map, Type); }

Result boostOptional(Record Type) {
  Found Engaged = member(Type, {"m_initialized"}),
        Storage = member(Type, {"m_storage"});
  if (!Engaged || !Storage || !typeArgumentOf(Type, 0))
    return std::nullopt;
  return LibraryType{TypeKind::Optional, typeArgumentOf(Type, 0),
                     Storage.Offset, Engaged.Offset};
}

Result boostVariant(Record Type) {
  SmallVector<const DIType *> Alternatives = typeArgumentsOf(Type);
  // These two stand for a list of types, and for one that is recursive.
  if (any_of(Alternatives, [](const DIType *Each) {
        return !sizeOf(Each) || isReference(Each) ||
               stripped(Each)->getName().starts_with("over_sequence<") ||
               stripped(Each)->getName().starts_with("recursive_flag<");
      }))
    return std::nullopt;
  return oneOf(Alternatives, member(Type, {"storage_"}),
               member(Type, {"which_"}, isInteger));
}

} // namespace lstrace::library

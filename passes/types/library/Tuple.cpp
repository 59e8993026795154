#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

/// Each element is in a base of its own, whose arguments are its index and its
/// type. libc++ keeps those bases in a member.
static void findElements(Record Type, uint64_t BitOffset,
                         MutableArrayRef<DataMember> Elements) {
  if (is_contained({"_Head_base", "__tuple_leaf"},
                   Type.getName().split('<').first)) {
    if (uint64_t Index = numberArgumentOf(Type).value_or(UINT64_MAX);
        Index < Elements.size())
      Elements[Index] = {std::to_string(Index), typeArgumentOf(Type, 0),
                         BitOffset, 0};
    return;
  }
  for (const DINode *Element : Type.getElements())
    if (const auto *Field = dyn_cast<DIDerivedType>(Element);
        Field && isRecord(Field->getBaseType()) &&
        (Field->getTag() == dwarf::DW_TAG_inheritance ||
         Field->getName() == "__base_"))
      findElements(*asRecord(Field->getBaseType()),
                   BitOffset + Field->getOffsetInBits(), Elements);
}

Result tuple(Record Type) {
  LibraryType Made = {TypeKind::Tuple};
  Made.Members.resize(typeArgumentsOf(Type).size());
  findElements(Type, 0, Made.Members);
  if (Type.isForwardDecl() ||
      any_of(Made.Members, [](const DataMember &Each) { return !Each.Type; }))
    return std::nullopt;
  return Made;
}

} // namespace lstrace::library

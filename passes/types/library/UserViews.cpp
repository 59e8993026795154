// The classes that have LSTRACE_VIEW or LSTRACE_CONTAINER, or a list's `=view`
// or `=container`.
#include "types/library/Describers.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {

using namespace library;

static Expected<DataMember> findMember(Record Class, StringRef Name) {
  // The last one hides those of the bases.
  std::vector<DataMember> Members = fieldsOf(Class);
  for (DataMember &Member : reverse(Members))
    if (Member.Name == Name) {
      if (Member.BitSize)
        return createStringError("'" + Name + "' is a bit-field");
      if (Member.IsSkipped)
        return createStringError("'" + Name + "' is skipped");
      return std::move(Member);
    }
  return createStringError("there is no data member '" + Name + "'");
}

/// A smart pointer serves too.
static Found unwrapped(const DataMember &Member) {
  Found Plain = {uint32_t(Member.BitOffset / 8), Member.Type};
  if (Result Inner = asLibraryType(Member.Type);
      Inner && Inner->Kind == TypeKind::Wrapper)
    return {uint32_t(Plain.Offset + Inner->Offset), Inner->Element};
  return Plain;
}

/// The largest number that it holds, or nothing if it is no integer.
static std::optional<uint64_t> largestValueOf(const DIType *Type) {
  const auto *Basic = dyn_cast_or_null<DIBasicType>(stripped(Type));
  if (!Basic || !Basic->getSignedness() || sizeOf(Basic) > sizeof(uint64_t))
    return std::nullopt;
  return maxUIntN(8 * sizeOf(Basic) -
                  (Basic->getSignedness() == DIBasicType::Signedness::Signed));
}

Expected<LibraryType> describeView(Record Class, ViewMembers Names) {
  Expected<DataMember> Pointer = findMember(Class, Names.Pointer);
  if (!Pointer)
    return Pointer.takeError();
  Expected<DataMember> Counter = findMember(Class, Names.Length);
  if (!Counter)
    return Counter.takeError();
  Found First = unwrapped(*Pointer), Length = unwrapped(*Counter);
  if (!pointsToData(First.Type))
    return createStringError("'" + Names.Pointer + "' is no pointer to data");
  std::optional<uint64_t> Largest = largestValueOf(Length.Type);
  if (!Largest && !pointsToData(Length.Type))
    return createStringError("'" + Names.Length +
                             "' is neither an integer nor a pointer");

  const DIType *Element = stripped(pointeeOf(First.Type));
  if (!Element)
    Element = basicType(Class, "unsigned char", 1, DW_ATE_unsigned_char);
  bool IsText = isCharacter(pointeeOf(First.Type));
  Result View = row(
      IsText ? TypeKind::Text : TypeKind::Sequence, Element, First,
      valueOf(First),
      Largest ? valueOf(Length).atMost(*Largest)
              : valueOf(First).elementsUpTo(valueOf(Length), sizeOf(Element)));
  // Another file may know the element's type, and so the view is not at fault.
  if (!View || isVolatile(pointeeOf(First.Type)))
    return LibraryType{TypeKind::Opaque};
  View->IsView = !Names.OwnsElements;
  return *View;
}

} // namespace lstrace

#include "types/library/Describers.h"

#include "llvm/IR/Constants.h"

#include <deque>

using namespace llvm;

namespace lstrace::library {

Found member(Found Outer, ArrayRef<StringRef> Names,
             bool (*Fits)(const DIType *)) {
  bool IsStandard = Outer && isRecord(Outer.Type) &&
                    isInStandardLibrary(*asRecord(Outer.Type));
  for (std::deque<Found> Queue = {Outer}; !Queue.empty(); Queue.pop_front()) {
    const DICompositeType *Inner = asRecord(Queue.front().Type);
    // The user's types, such as an element or a comparator, may use any name.
    if (!Inner || !isInKnownLibrary(*Inner) ||
        isInStandardLibrary(*Inner) != IsStandard)
      continue;
    for (const DataMember &Member : fieldsOf(*Inner)) {
      Found Next = {uint32_t(Queue.front().Offset + Member.BitOffset / 8),
                    Member.Type};
      if (is_contained(Names, Member.Name) && (!Fits || Fits(Member.Type)))
        return Next;
      Queue.push_back(Next);
    }
  }
  return {};
}

bool pointsToData(const DIType *Type) {
  return isPointer(Type) &&
         !isa_and_nonnull<DISubroutineType>(stripped(pointeeOf(Type)));
}

bool isInteger(const DIType *Type) {
  const auto *Basic = dyn_cast_or_null<DIBasicType>(stripped(Type));
  return Basic && Basic->getSignedness() && sizeOf(Basic) <= sizeof(uint64_t);
}

const DIType *basicType(Record For, StringRef Name, uint64_t Size,
                        unsigned Encoding) {
  return DIBasicType::get(For.getContext(), dwarf::DW_TAG_base_type, Name,
                          8 * Size, 0, Encoding, DINode::FlagZero);
}

static void addTypeArguments(const MDNode *Parameters,
                             SmallVectorImpl<const DIType *> &Types) {
  if (!Parameters)
    return;
  for (const MDOperand &Each : Parameters->operands())
    if (const auto *Type = dyn_cast<DITemplateTypeParameter>(Each))
      Types.push_back(Type->getType());
    else
      addTypeArguments(dyn_cast_or_null<MDTuple>(
                           cast<DITemplateValueParameter>(Each)->getValue()),
                       Types);
}

SmallVector<const DIType *> typeArgumentsOf(Record Type) {
  SmallVector<const DIType *> Types;
  addTypeArguments(Type.getTemplateParams().get(), Types);
  return Types;
}

const DIType *typeArgumentOf(Record Type, size_t Index) {
  SmallVector<const DIType *> Types = typeArgumentsOf(Type);
  return Index < Types.size() ? Types[Index] : nullptr;
}

std::optional<uint64_t> numberArgumentOf(Record Type, size_t Index) {
  for (const DITemplateParameter *Parameter : Type.getTemplateParams())
    if (const auto *Argument = dyn_cast<DITemplateValueParameter>(Parameter))
      if (auto *Number =
              mdconst::dyn_extract_or_null<ConstantInt>(Argument->getValue());
          Number && !Index--)
        return Number->getLimitedValue();
  return std::nullopt;
}

Result container(TypeKind Kind, ContainerKind Shape, const DIType *Element,
                 Found Anchor, Formula First, Formula Count) {
  if (!Anchor || !sizeOf(Element) || sizeOf(Element) > UINT32_MAX)
    return std::nullopt;
  LibraryType Made = {Kind, Element};
  // An offset may not fit, but so large a container is never captured.
  Made.Container = {{.ElementSize = uint32_t(sizeOf(Element)),
                     .Anchor = uint16_t(Anchor.Offset),
                     .Kind = Shape},
                    std::move(First),
                    std::move(Count),
                    {}};
  return Made;
}

Result slots(TypeKind Kind, const DIType *Element, Found Anchor,
             const Formula &Count, const Formula &Slots, const Formula &Address,
             const Formula &InRow) {
  Result Made =
      container(Kind, ContainerKind::Slots, Element, Anchor, Slots, Count);
  if (Made) {
    Made->Container.SlotAddress = Address;
    Made->Container.InRow = InRow;
  }
  return Made;
}

Result contiguous(TypeKind Kind, Found First, Found Length) {
  if (!First || !Length)
    return std::nullopt;
  const DIType *Element = pointeeOf(First.Type);
  return row(Kind, Element, First, valueOf(First),
             isPointer(Length.Type)
                 ? valueOf(First).elementsUpTo(valueOf(Length), sizeOf(Element))
                 : valueOf(Length));
}

Result asView(Result Container) {
  if (Container)
    Container->IsView = true;
  return Container;
}

} // namespace lstrace::library

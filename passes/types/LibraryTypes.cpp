#include "types/LibraryTypes.h"

#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/BinaryFormat/Dwarf.h"

#include <deque>

using namespace llvm;
using namespace lstrace::format;

namespace lstrace {
namespace {

using Record = const DICompositeType &;
using Result = std::optional<LibraryType>;

struct Found {
  uint32_t Offset = 0;
  /// Null if there is no such member.
  const DIType *Type = nullptr;
};

/// The shallowest member that has one of the names, and that `Fits`.
Found member(Record Outer, ArrayRef<StringRef> Names,
             bool (*Fits)(const DIType *) = nullptr) {
  for (std::deque<Found> Queue = {{0, &Outer}}; !Queue.empty();
       Queue.pop_front()) {
    const auto *Inner =
        dyn_cast_or_null<DICompositeType>(stripped(Queue.front().Type));
    if (!Inner)
      continue;
    for (const DataMember &Member : membersOf(*Inner)) {
      Found Next = {uint32_t(Queue.front().Offset + Member.BitOffset / 8),
                    Member.Type};
      if (is_contained(Names, StringRef(Member.Name).rsplit("::").second) ||
          is_contained(Names, Member.Name))
        if (!Fits || Fits(Member.Type))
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

Result sequence(TypeKind Kind, ExtentKind Rule, Found First, Found Length,
                bool IsView) {
  const DIType *Element = First.Type ? pointeeOf(First.Type) : nullptr;
  if (!sizeOf(Element) || (!Length.Type && Rule != ExtentKind::Fixed))
    return std::nullopt;
  return LibraryType{
      Kind,
      Element,
      0,
      0,
      {Rule, First.Offset, Length.Offset, uint32_t(sizeOf(Element))},
      IsView};
}

Result wrapper(Found Inner) {
  if (!Inner.Type)
    return std::nullopt;
  return LibraryType{TypeKind::Wrapper, Inner.Type, Inner.Offset};
}

Result string(Record Type) {
  // Without -fstandalone-debug, std::string is a mere declaration.
  if (Type.isForwardDecl() &&
      Type.getName() ==
          "basic_string<char, std::char_traits<char>, std::allocator<char> >" &&
      sizeOf(&Type) >= 24) {
    const DIType *Char =
        DIBasicType::get(Type.getContext(), dwarf::DW_TAG_base_type, "char", 8,
                         0, dwarf::DW_ATE_signed_char, DINode::FlagZero);
    return LibraryType{TypeKind::Text, Char, 0, 0,
                       sizeOf(&Type) == 24
                           ? ExtentRule{ExtentKind::LibcxxString, 16, 8, 1}
                           : ExtentRule{ExtentKind::Counted, 0, 8, 1}};
  }
  // libc++'s other layout has the pointer first, and is shown by its members.
  if (Found Data = member(Type, {"__data_"}, pointsToData); Data.Offset == 16)
    return sequence(TypeKind::Text, ExtentKind::LibcxxString, Data,
                    {8, Data.Type}, false);
  return sequence(TypeKind::Text, ExtentKind::Counted,
                  member(Type, {"_M_p"}, pointsToData),
                  member(Type, {"_M_string_length"}), false);
}

Result stringView(Record Type) {
  return sequence(TypeKind::Text, ExtentKind::Counted,
                  member(Type, {"_M_str", "__data_"}, pointsToData),
                  member(Type, {"_M_len", "__size_"}), true);
}

Result vector(Record Type) {
  return sequence(TypeKind::Sequence, ExtentKind::Bounded,
                  member(Type, {"_M_start", "__begin_"}, pointsToData),
                  member(Type, {"_M_finish", "__end_"}, pointsToData), false);
}

Result span(Record Type) {
  Found First =
      member(Type, {"_M_ptr", "_M_array", "__data_", "__begin_"}, pointsToData);
  if (Found Length = member(Type, {"_M_extent_value", "_M_len", "__size_"});
      Length.Type)
    return sequence(TypeKind::Sequence, ExtentKind::Counted, First, Length,
                    true);
  for (const DITemplateParameter *Parameter : Type.getTemplateParams())
    if (const auto *Extent = dyn_cast<DITemplateValueParameter>(Parameter))
      if (auto *Count =
              mdconst::dyn_extract_or_null<ConstantInt>(Extent->getValue()))
        return sequence(TypeKind::Sequence, ExtentKind::Fixed, First,
                        {uint32_t(Count->getLimitedValue(UINT32_MAX)), nullptr},
                        true);
  return std::nullopt;
}

Result array(Record Type) {
  return wrapper(member(Type, {"_M_elems", "__elems_"}));
}

Result optional(Record Type) {
  Found Value = member(Type, {"_M_value", "__val_"});
  Found Engaged = member(Type, {"_M_engaged", "__engaged_"});
  if (!Value.Type || !Engaged.Type)
    return std::nullopt;
  return LibraryType{TypeKind::Optional, Value.Type, Value.Offset,
                     Engaged.Offset};
}

Result smartPointer(Record Type) {
  return wrapper(member(Type, {"_M_ptr", "_M_head_impl", "__ptr_", "__value_"},
                        pointsToData));
}

Result atomic(Record Type) {
  return wrapper(member(Type, {"_M_i", "_M_p", "_M_fp", "__a_value"}));
}

// std::pair needs no entry: its members are its meaning.
constexpr std::pair<StringLiteral, Result (*)(Record)> KnownTemplates[] = {
    {"std::array", array},
    {"std::atomic", atomic},
    {"std::basic_string", string},
    {"std::basic_string_view", stringView},
    {"std::initializer_list", span},
    {"std::optional", optional},
    {"std::shared_ptr", smartPointer},
    {"std::span", span},
    {"std::unique_ptr", smartPointer},
    {"std::vector", vector},
    {"std::weak_ptr", smartPointer},
};

} // namespace

std::optional<LibraryType> asLibraryType(const DIType *Type) {
  const auto *Class = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (!Class || !isa_and_nonnull<DINamespace>(Class->getScope()))
    return std::nullopt;
  std::string Name = templateName(*Class);
  for (auto [Known, Describe] : KnownTemplates)
    if (Name == Known)
      return Describe(*Class);
  return std::nullopt;
}

bool ownsContents(const DIType *Type) {
  if (auto Library = asLibraryType(Type))
    return Library->Kind >= TypeKind::Sequence ? !Library->IsView
                                               : ownsContents(Library->Element);
  const auto *Composite = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (!Composite || Composite->getTag() == dwarf::DW_TAG_union_type)
    return false;
  if (Composite->getTag() == dwarf::DW_TAG_array_type)
    return ownsContents(Composite->getBaseType());
  return any_of(membersOf(*Composite), [](const DataMember &Member) {
    return ownsContents(Member.Type);
  });
}

} // namespace lstrace

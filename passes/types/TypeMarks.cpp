#include "types/TypeMarks.h"

#include "MarkNames.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;

namespace lstrace {

/// The kind of annotation that clang itself can put on a member.
static constexpr StringLiteral TagKey = "btf_decl_tag";

/// A new tag goes first, so it outranks the earlier ones.
static void addTag(DIDerivedType &Field, StringRef Text) {
  LLVMContext &Context = Field.getContext();
  SmallVector<Metadata *> All = {MDNode::get(
      Context, {MDString::get(Context, TagKey), MDString::get(Context, Text)})};
  if (const auto *Earlier = cast_or_null<MDNode>(Field.getRawAnnotations()))
    append_range(All, Earlier->operands());
  MDNode *Annotations = MDNode::get(Context, All);
  Field.replaceOperandWith(Field.getNumOperands() - 1, Annotations);
  assert(Field.getRawAnnotations() == Annotations &&
         "they are the last operand");
}

/// What follows `Prefix` in the first tag that starts with it.
static std::optional<StringRef> findTag(const DIDerivedType &Field,
                                        StringRef Prefix) {
  if (const auto *All = cast_or_null<MDNode>(Field.getRawAnnotations()))
    for (const MDOperand &Each : All->operands())
      if (const auto *Tag =
              dyn_cast<MDString>(cast<MDNode>(Each)->getOperand(1)))
        if (StringRef Text = Tag->getString(); Text.consume_front(Prefix))
          return Text;
  return std::nullopt;
}

void markSkipped(DIDerivedType &Member) {
  if (!isSkipped(Member))
    addTag(Member, SkipMark);
}

bool isSkipped(const DIDerivedType &Member) {
  return findTag(Member, SkipMark).has_value();
}

bool isVectorOfBits(const DIDerivedType &Typedef) {
  return findTag(Typedef, BitsMark).has_value();
}

/// The first field holds the class's marks, because the place of a class's own
/// annotations differs between LLVM's versions.
static DIDerivedType *firstField(const DICompositeType &Class) {
  for (DINode *Element : Class.getElements())
    if (auto *Field = dyn_cast<DIDerivedType>(Element))
      return Field;
  return nullptr;
}

void markView(DICompositeType &Class, ViewMembers Names) {
  addTag(*firstField(Class), (ViewMark + Names.Pointer + "," + Names.Length +
                              (Names.OwnsElements ? OwnerSuffix.data() : ""))
                                 .str());
}

std::optional<ViewMembers> viewMembersOf(const DICompositeType &Class) {
  const DIDerivedType *Field = firstField(Class);
  std::optional<StringRef> Names =
      Field ? findTag(*Field, ViewMark) : std::nullopt;
  if (!Names)
    return std::nullopt;
  bool Owns = Names->consume_back(OwnerSuffix);
  auto [Pointer, Length] = Names->split(',');
  return ViewMembers{Pointer, Length, Owns};
}

} // namespace lstrace

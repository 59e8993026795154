#include "types/TypeMarks.h"

#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;

namespace lstrace {

static constexpr StringLiteral SkipKey = "lstrace.skip";
static constexpr StringLiteral ViewKey = "lstrace.view";

static void annotate(DIDerivedType &Field, StringRef Key, StringRef Text) {
  LLVMContext &Context = Field.getContext();
  SmallVector<Metadata *> All;
  if (const auto *Earlier = cast_or_null<MDNode>(Field.getRawAnnotations()))
    append_range(All, Earlier->operands());
  All.push_back(MDNode::get(
      Context, {MDString::get(Context, Key), MDString::get(Context, Text)}));
  MDNode *Annotations = MDNode::get(Context, All);
  Field.replaceOperandWith(Field.getNumOperands() - 1, Annotations);
  assert(Field.getRawAnnotations() == Annotations &&
         "they are the last operand");
}

static const MDString *annotation(const DIDerivedType &Field, StringRef Key) {
  if (const auto *All = cast_or_null<MDNode>(Field.getRawAnnotations()))
    for (const MDOperand &Each : All->operands())
      if (const auto &Pair = *cast<MDNode>(Each);
          Pair.getOperand(0).equalsStr(Key))
        return cast<MDString>(Pair.getOperand(1));
  return nullptr;
}

void markSkipped(DIDerivedType &Member) {
  if (!isSkipped(Member))
    annotate(Member, SkipKey, "member");
}

bool isSkipped(const DIDerivedType &Member) {
  return annotation(Member, SkipKey);
}

/// It holds the class's marks: the place of a class's own annotations differs
/// between LLVM's versions.
static DIDerivedType *firstField(const DICompositeType &Class) {
  for (DINode *Element : Class.getElements())
    if (auto *Field = dyn_cast<DIDerivedType>(Element))
      return Field;
  return nullptr;
}

void markView(DICompositeType &Class, ViewMembers Names) {
  annotate(*firstField(Class), ViewKey,
           (Names.Pointer + "," + Names.Length).str());
}

std::optional<ViewMembers> viewMembersOf(const DICompositeType &Class) {
  const DIDerivedType *Field = firstField(Class);
  const MDString *Names = Field ? annotation(*Field, ViewKey) : nullptr;
  if (!Names)
    return std::nullopt;
  auto [Pointer, Length] = Names->getString().split(',');
  return ViewMembers{Pointer, Length};
}

} // namespace lstrace

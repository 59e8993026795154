#include "values/Types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace lstrace {
namespace {

/// Deeper types are opaque, which bounds the recursion of whatever walks one.
constexpr unsigned MaxTypeDepth = 100;
/// No size or offset reaches this, so sums of them do not overflow.
constexpr uint64_t SizeLimit = uint64_t{1} << 52;

uint64_t dataSizeOf(const Type &Layout) {
  if (Layout.Kind == TypeKind::Wrapper)
    return Layout.Offset + Layout.Element->DataSize;
  if (!Layout.isRecord())
    return Layout.Size;
  uint64_t End = 0;
  for (const Member &Each : Layout.Members)
    End = std::max(End, divideCeil(Each.BitOffset + Each.BitSize, 8) +
                            (Each.BitSize ? 0 : Each.Layout->DataSize));
  return std::min(End, Layout.Size);
}

void findDataKinds(Type &Layout) {
  auto Add = [&](const Type &Part) {
    (Layout.isView() ? Layout.Borrowed : Layout.Owned) |= Part.Owned;
    Layout.Borrowed |= Part.Borrowed;
  };
  // What a pointer argument shows of its struct is no part of its value.
  bool HasElement = Layout.Element && Layout.Kind != TypeKind::Pointer;
  if (HasElement)
    Add(*Layout.Element);
  for (const Member &Each : Layout.Members)
    Add(*Each.Layout);
  bool IsByte = Layout.Kind == TypeKind::Char ||
                (Layout.Size == 1 && Layout.Kind != TypeKind::Bool);
  if (!HasElement && Layout.Members.empty())
    Layout.Owned = IsByte ? ByteData : WiderData;
}

struct TypeLinker {
  ArrayRef<std::string> Strings;
  std::vector<Type> &Types;
  bool IsSound = true;

  bool require(bool Condition) { return IsSound &= Condition; }

  StringRef string(format::StringId Id) {
    return require(Id < Strings.size()) ? StringRef(Strings[Id]) : "";
  }

  /// Only earlier types have been added, so none can hold itself.
  const Type *partOf(Type &Whole, format::TypeId Id) {
    const Type *Part = require(Id < Types.size()) ? &Types[Id] : nullptr;
    if (Part)
      Whole.Depth = std::max(Whole.Depth, Part->Depth + 1);
    return Part;
  }

  void checkExtent(const Type &Container) {
    const format::ExtentRule &Rule = Container.Extent;
    using enum format::ExtentKind;
    if (Rule.Kind == Packed) {
      require(Rule.ElementSize != 0);
      return;
    }
    bool LengthIsOffset = Rule.Kind != Fixed && Rule.Kind != Terminated;
    require(
        Rule.Kind <= Terminated && Rule.ElementSize != 0 &&
        Rule.Pointer + sizeof(uint64_t) <= Container.Size &&
        (!LengthIsOffset || Rule.Length + sizeof(uint64_t) <= Container.Size));
  }

  void add(const format::Type &Raw) {
    using enum TypeKind;
    require(Raw.Size < SizeLimit && Raw.Count < SizeLimit &&
            Raw.Offset < SizeLimit);
    Type New;
    // A later release may have more kinds.
    New.Kind = Raw.Kind <= MemberPointer ? Raw.Kind : Opaque;
    New.Name = string(Raw.Name);
    New.Size = Raw.Size;
    New.Count = Raw.Count;
    New.Offset = Raw.Offset;
    New.Extent = Raw.Extent;
    if (is_contained({Enum, Array, Wrapper, Optional}, New.Kind) ||
        isContainer(New.Kind) ||
        (is_contained({Variant, Pointer}, New.Kind) && Raw.Element))
      New.Element = partOf(New, Raw.Element);
    if (isContainer(New.Kind))
      checkExtent(New);
    for (const format::Member &Each : Raw.Members) {
      require(Each.BitOffset < SizeLimit);
      New.Members.push_back({string(Each.Name), partOf(New, Each.Type),
                             Each.BitOffset, Each.BitSize});
    }
    for (const format::Member &Each : Raw.Subclasses)
      New.Subclasses.push_back(
          {string(Each.Name), partOf(New, Each.Type), 0, 0});
    for (const format::Enumerator &Each : Raw.Enumerators)
      New.Enumerators.push_back({string(Each.Name), Each.Value});
    if (IsSound) {
      New.DataSize = dataSizeOf(New);
      findDataKinds(New);
    }
    if (New.Depth > MaxTypeDepth) {
      New.Kind = Opaque;
      New.Depth = 0;
    }
    Types.push_back(std::move(New));
  }
};

} // namespace

bool linkTypes(ArrayRef<format::Type> Raw, ArrayRef<std::string> Strings,
               std::vector<Type> &Linked) {
  Linked.reserve(Raw.size());
  TypeLinker Linker = {Strings, Linked};
  for (const format::Type &Each : Raw)
    if (Linker.IsSound)
      Linker.add(Each);
  return Linker.IsSound;
}

} // namespace lstrace

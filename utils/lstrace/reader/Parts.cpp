// A change is recorded as the XOR of an object's old and new bytes.
// ChangeWalker visits each innermost member or element that has a changed bit.
// The start that their paths share is the path of the change: if only
// `box.min.x` and `box.min.y` differ, that is `box.min`.
//
// An alias is recorded as an offset into a variable. Several parts can start at
// one offset, so AliasSearch takes the one whose type is most like the
// reference's.
#include "reader/Parts.h"

#include "values/Scalars.h"

#include "llvm/ADT/SmallVector.h"

using namespace llvm;

namespace lstrace {
namespace {

/// A part, with its offset from the start of the variable.
struct Waypoint {
  Member Place;
  /// Set for an element.
  std::optional<uint64_t> Index;
  /// Its place among its siblings.
  uint64_t Ordinal;
};

using Route = SmallVector<Waypoint, 8>;

Path stepsOf(ArrayRef<Waypoint> Points) {
  Path Steps;
  for (const Waypoint &Each : Points) {
    if (Each.Index)
      Steps.push_back(PathStep::element(*Each.Index));
    else if (!Each.Place.Name.empty())
      Steps.push_back(PathStep::member(Each.Place.Name));
  }
  return Steps;
}

/// Visits the innermost parts of an object that a difference touches.
class ChangeWalker {
public:
  /// `Visit` returns false to stop the walk.
  ChangeWalker(const Difference &Changed,
               function_ref<bool(ArrayRef<Waypoint>)> Visit)
      : First(std::min<uint64_t>(Changed.Offset, format::MaxValueSize)),
        Bytes(Changed.Bytes), Visit(Visit) {}

  /// False if it did not get to the end.
  bool walk(const Type &Layout) {
    return descend({{"", &Layout, 0, 0}, {}, 0});
  }

private:
  bool differs(uint64_t FromBit, uint64_t BitCount) const {
    uint64_t EndBit = std::min(FromBit + BitCount, (First + Bytes.size()) * 8);
    for (uint64_t Bit = std::max(FromBit, First * 8); Bit < EndBit;) {
      uint64_t Taken = std::min(8 - Bit % 8, EndBit - Bit);
      if (Bytes[Bit / 8 - First] >> Bit % 8 & ((1U << Taken) - 1))
        return true;
      Bit += Taken;
    }
    return false;
  }

  bool descend(const Waypoint &Next) {
    const Member &Place = Next.Place;
    uint64_t Size = significantSize(*Place.Layout);
    // Only a whole variable can be a VLA.
    if (Size == 0 && Steps.empty())
      Size = format::MaxValueSize;
    if (PartsLeft-- == 0)
      return false;
    if (!differs(Place.BitOffset, Place.BitSize ? Place.BitSize : Size * 8))
      return true;
    Steps.push_back(Next);
    bool GoesOn = walkParts(Next, Size);
    Steps.pop_back();
    return GoesOn;
  }

  bool walkParts(const Waypoint &Whole, uint64_t Size) {
    const Type &Layout = *Whole.Place.Layout;
    uint64_t Start = Whole.Place.BitOffset;
    if (Layout.Kind == TypeKind::Wrapper)
      return descend(
          {{"", Layout.Element, Start + Layout.Offset * 8, 0}, {}, 0});
    if (Layout.Kind == TypeKind::Array && !Layout.isCharArray() &&
        Layout.Element->Size != 0)
      return walkElements(*Layout.Element, Start / 8, Size);
    bool IsAnonymous =
        Steps.size() > 1 && !Whole.Index && Whole.Place.Name.empty();
    if (Layout.Kind != TypeKind::Struct && !(Layout.isRecord() && IsAnonymous))
      return Visit(Steps);
    for (auto [Ordinal, Each] : enumerate(Layout.Members))
      if (!descend(
              {{Each.Name, Each.Layout, Start + Each.BitOffset, Each.BitSize},
               {},
               Ordinal}))
        return false;
    return true;
  }

  bool walkElements(const Type &Element, uint64_t Start, uint64_t Size) {
    uint64_t End = std::min(Start + Size, First + Bytes.size());
    for (uint64_t Index = (std::max(First, Start) - Start) / Element.Size;
         Start + Index * Element.Size < End; ++Index)
      if (!descend({{"", &Element, (Start + Index * Element.Size) * 8, 0},
                    Index,
                    Index}))
        return false;
    return true;
  }

  uint64_t First;
  ArrayRef<uint8_t> Bytes;
  function_ref<bool(ArrayRef<Waypoint>)> Visit;
  Route Steps;
  unsigned PartsLeft = 1 << 16;
};

/// Finds the part at an offset that is most like a type.
class AliasSearch {
public:
  explicit AliasSearch(const Type &Wanted) : Wanted(Wanted) {}

  Path find(const Type &Layout, uint64_t Offset) {
    visit(Layout, Offset);
    return stepsOf(Best);
  }

private:
  enum class Fit : uint8_t { None, Holds, SameSize, SameKind, SameName };

  Fit fitOf(const Type &Layout, uint64_t Offset) const {
    // A VLA has no size.
    if (Layout.Size != 0 && Offset + Wanted.Size > Layout.Size)
      return Fit::None;
    if (Offset != 0 || Layout.Size != Wanted.Size)
      return Fit::Holds;
    if (Layout.Kind != Wanted.Kind)
      return Fit::SameSize;
    bool HasName = !Layout.Name.empty() && Wanted.Name.contains(Layout.Name);
    return HasName ? Fit::SameName : Fit::SameKind;
  }

  void visit(const Type &Layout, uint64_t Offset) {
    Fit Found = fitOf(Layout, Offset);
    if (Found == Fit::None || PartsLeft == 0)
      return;
    --PartsLeft;
    // The outermost of equal fits wins, and the innermost of mere holders.
    if (Found > BestFit || (Found == Fit::Holds && BestFit == Fit::Holds)) {
      BestFit = Found;
      Best = Steps;
    }
    if (Layout.Kind == TypeKind::Wrapper && Offset >= Layout.Offset)
      visit(*Layout.Element, Offset - Layout.Offset);
    if (Layout.Kind == TypeKind::Array && Layout.Element->Size != 0)
      descend({{"", Layout.Element, 0, 0}, Offset / Layout.Element->Size, 0},
              Offset % Layout.Element->Size);
    if (Layout.isRecord())
      for (const Member &Each : Layout.Members)
        if (!Each.BitSize && Each.Layout->Size && Offset >= Each.BitOffset / 8)
          descend({Each, {}, 0}, Offset - Each.BitOffset / 8);
  }

  void descend(const Waypoint &Next, uint64_t Offset) {
    Steps.push_back(Next);
    visit(*Next.Place.Layout, Offset);
    Steps.pop_back();
  }

  const Type &Wanted;
  Route Steps, Best;
  Fit BestFit = Fit::None;
  unsigned PartsLeft = 1 << 16;
};

} // namespace

bool changesValue(const Type &Layout, const Capture *Captured) {
  std::optional<Difference> Changed =
      Captured ? Captured->difference() : std::nullopt;
  auto Stop = [](ArrayRef<Waypoint>) { return false; };
  return !Changed || !ChangeWalker(*Changed, Stop).walk(Layout);
}

ChangedPart findChangedPart(const Type &Layout, const Difference &Changed) {
  constexpr size_t MaxListed = 16;
  Route Common;
  std::vector<Path> Members;
  auto Add = [&](ArrayRef<Waypoint> Steps) {
    if (Members.empty())
      Common.assign(Steps.begin(), Steps.end());
    auto Parting = std::ranges::mismatch(Common, Steps, {}, &Waypoint::Ordinal,
                                         &Waypoint::Ordinal);
    Common.erase(Parting.in1, Common.end());
    if (Members.size() < MaxListed)
      Members.push_back(stepsOf(Steps));
    return true;
  };
  if (!ChangeWalker(Changed, Add).walk(Layout) || Common.empty())
    return {{"", &Layout, 0, 0}, {}, {}};
  // What has no name goes by the name, and so has the type, of its holder.
  while (Common.size() > 1 && !Common.back().Index &&
         Common.back().Place.Name.empty())
    Common.pop_back();
  if (Members.size() == 1)
    Members.clear();
  return {Common.back().Place, stepsOf(Common), std::move(Members)};
}

Path findAliasedPart(const Type &Layout, uint64_t Offset, const Type &Wanted) {
  return AliasSearch(Wanted).find(Layout,
                                  std::min<uint64_t>(Offset, INT64_MAX));
}

} // namespace lstrace

#include "query/Location.h"

using namespace llvm;

namespace lstrace {

/// A record's tail padding may hold another object. A variable array, and a
/// type with no layout, are known only to take a byte.
static uint64_t bitsOf(const Type &Layout) {
  return 8 * std::max<uint64_t>(Layout.DataSize, 1);
}

Extent Extent::at(uint64_t Address, const Type &Layout) {
  return {&Layout, 8 * Address, bitsOf(Layout), /*HasAddress=*/true};
}

Extent Extent::ofLocal(const Call &Owner, const Variable &Local) {
  Extent Found = {Local.Layout, 0, bitsOf(*Local.Layout)};
  for (auto [Located, Address] : Owner.Addresses)
    if (Located == &Local)
      Found = at(Address, *Local.Layout);
  Found.Local = &Local;
  Found.Owner = Owner.Number;
  return Found;
}

Extent Extent::ofStore(const Event &From, const Store &Stored) {
  if (!Stored.Address) {
    // In format 1, a store through a pointer has no address.
    if (Stored.Subject->IsIndirect)
      return {};
    Location Named = Location{ofLocal(*From.In, *Stored.Subject)}.part(
        PathRef(Stored.Steps).drop_front());
    return Named.Beyond.empty() ? Named.Holder : Extent();
  }
  Extent Found = at(*Stored.Address, *Stored.Layout);
  const Site &Where = *From.Where;
  if (Stored.Steps.size() > 1 && Stored.Steps.back().Kind == StepKind::Member)
    Found.Name = Stored.Steps.back().Name;
  // A change from elsewhere goes on from its site's path to the changed part.
  PathRef Changed = PathRef(Stored.Steps).drop_front(Where.Steps.size());
  if (std::optional<Member> Part = findPart(*Where.Layout, Changed);
      Part && !Changed.empty())
    return at(From.lastField(), *Where.Layout).part(*Part);
  if (Where.Bits)
    return Found.part({Found.Name, Found.Layout, Where.FirstBit, Where.Bits});
  // A copy of some number of elements has their size in place of a value.
  if (!Where.Layout->Size && From.Source->IsCaptured)
    Found.Bits = std::max(Found.Bits, 8 * From.field(0));
  return Found;
}

Extent Extent::ofVariable(const Event &From, const Store &Stored) {
  const Variable &Root = *Stored.Subject;
  if (!Root.IsIndirect && !Root.IsGlobal)
    return ofLocal(*From.In, Root);
  std::optional<Member> Part =
      findPart(*Root.Layout, PathRef(Stored.Steps).drop_front());
  if (!Part || !Stored.Address)
    return {};
  return Stored.Steps.size() == 1
             ? ofStore(From, Stored)
             : at(*Stored.Address - Part->BitOffset / 8, *Root.Layout);
}

Extent Extent::ofRenewal(const Event &From) {
  if (From.Kind == EventKind::Locate)
    return ofLocal(*From.In, *From.Where->Subject);
  // A hot function may change the objects there, but they stay.
  if (From.isFromElsewhere())
    return {};
  return {nullptr, 8 * From.field(0), 8 * From.field(1), /*HasAddress=*/true};
}

Extent Extent::part(const Member &Inner) const {
  Extent Part = *this;
  Part.Layout = Inner.Layout;
  Part.FirstBit += Inner.BitOffset;
  Part.Bits = Inner.BitSize ? Inner.BitSize : bitsOf(*Inner.Layout);
  Part.IsBitField = Inner.BitSize;
  Part.Name = Inner.Name;
  return Part;
}

/// Each translation unit has types of its own, and a typedef has another name.
static bool haveSameShape(const Extent &A, const Extent &B) {
  const Type &First = unwrap(*A.Layout), &Second = unwrap(*B.Layout);
  // A member that a derived class hides has its class in its name.
  bool NamesAgree = A.Name.ends_with(B.Name) || B.Name.ends_with(A.Name);
  return A.FirstBit == B.FirstBit && A.Bits == B.Bits && NamesAgree &&
         First.Kind == Second.Kind && First.Count == Second.Count &&
         std::ranges::equal(First.Members, Second.Members, {}, &Member::Name,
                            &Member::Name);
}

/// A union has several members to try, but a damaged table could have millions.
static bool findStepsWithin(const Extent &From, const Extent &Wanted,
                            Path &Steps, unsigned &RetriesLeft) {
  if (!From.Layout || !Wanted.Layout || !From.covers(Wanted))
    return false;
  if (haveSameShape(From, Wanted))
    return true;
  const Type &Whole = *From.Layout;
  if (Whole.Kind == TypeKind::Wrapper || Whole.Kind == TypeKind::Optional) {
    Extent Held = From.part({"", Whole.Element, 8 * Whole.Offset, 0});
    if (Whole.Kind == TypeKind::Optional && Held.covers(Wanted))
      Steps.push_back({.Kind = StepKind::Dereference});
    return findStepsWithin(Held, Wanted, Steps, RetriesLeft);
  }
  if (Whole.Kind == TypeKind::Array && Whole.Element->Size) {
    PathStep Step = PathStep::element(static_cast<int64_t>(
        (Wanted.FirstBit - From.FirstBit) / 8 / Whole.Element->Size));
    Extent Element = From.part(*findPart(Whole, Step));
    if (Element.covers(Wanted))
      Steps.push_back(Step);
    return findStepsWithin(Element, Wanted, Steps, RetriesLeft);
  }
  if (!Whole.isRecord())
    return false;
  size_t Depth = Steps.size();
  unsigned Holders = 0;
  for (const Member &Each : Whole.Members) {
    Extent Inner = From.part(Each);
    if (!Inner.covers(Wanted))
      continue;
    if (Holders++) {
      if (!RetriesLeft)
        break;
      --RetriesLeft;
    }
    Steps.truncate(Depth);
    if (!Each.Name.empty())
      Steps.push_back(PathStep::member(Each.Name));
    if (findStepsWithin(Inner, Wanted, Steps, RetriesLeft))
      return true;
  }
  if (Holders > 1)
    Steps.truncate(Depth);
  return false;
}

bool Extent::findSteps(const Extent &Wanted, Path &Steps) const {
  unsigned RetriesLeft = 256;
  return findStepsWithin(*this, Wanted, Steps, RetriesLeft);
}

Location Location::part(const PathStep &Step) const {
  if (Beyond.empty() && Holder.Layout)
    if (std::optional<Member> Part = findPart(*Holder.Layout, Step))
      return {Holder.part(*Part)};
  Location Inner = *this;
  Inner.Beyond.push_back(Step);
  return Inner;
}

Location Location::part(PathRef Steps) const {
  return Steps.empty() ? *this : part(Steps.front()).part(Steps.drop_front());
}

bool Location::isElement() const {
  Location At = {Holder};
  for (const PathStep &Step : Beyond) {
    const Type *Layout = At.layout();
    TypeKind Kind = Layout ? unwrap(*Layout).Kind : TypeKind::Opaque;
    if (Kind == TypeKind::Pointer ||
        (Step.Kind == StepKind::Dereference && Kind != TypeKind::Optional) ||
        (At.Beyond.empty() && !format::isContainer(Kind) &&
         Kind != TypeKind::Optional))
      return false;
    At.Beyond.push_back(Step);
  }
  return !Beyond.empty();
}

const Type *Location::layout() const {
  const Type *At = Holder.Layout;
  for (const PathStep &Step : Beyond) {
    if (!At)
      break;
    const Type &Whole = unwrap(*At);
    std::optional<Member> Part = findPart(*At, Step);
    if (Whole.Kind == TypeKind::Map && Step.Kind == StepKind::Subscript)
      Part = findPart(*Whole.Element, PathStep::member("second"));
    bool IsElement = Whole.Kind == TypeKind::Optional
                         ? Step.Kind == StepKind::Dereference
                         : format::isContainer(Whole.Kind) && Step.isIndex();
    At = Part ? Part->Layout : IsElement ? Whole.Element : nullptr;
  }
  return At;
}

} // namespace lstrace

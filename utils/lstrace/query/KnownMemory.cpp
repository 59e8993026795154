#include "query/KnownMemory.h"

#include "format/Records.h"
#include "reader/ChunkView.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace lstrace {

/// Whether the site looks for a change after a call of a free function, such as
/// std::fill. Such a function can write elements past those that are compared.
/// A container's own member functions also change its size or its last element.
static bool followsAlgorithm(const Site &Where) {
  StringRef Callee = Where.Detail;
  Callee.consume_front("std::");
  Callee.consume_front("ranges::");
  return (Where.Kind == EventKind::Change ||
          Where.Flags & format::SiteIsFromElsewhere) &&
         !Callee.empty() &&
         (!Callee.contains("::") || Callee.ends_with("operator()"));
}

KnownMemory::KnownMemory(const TraceFile &File)
    : IsUnordered(!File.ordersThreads()),
      ContentsLimit(File.header().ContentsLimit) {
  for (ArrayRef<ChunkEntry> Chunks : File.threads()) {
    uint64_t Expected = 0;
    for (const ChunkEntry &Each : Chunks)
      if (Each.Header.Index != std::exchange(Expected, Each.Header.Index + 1))
        BlindUntil =
            std::max(BlindUntil, File.timeAt(firstTicksOf(Each, File)));
  }
  if (File.threads().size() == 1)
    BlindUntil = 0;

  for (const std::shared_ptr<Table> &Each : File.tables()) {
    SmallPtrSet<const Type *, 8> Handed;
    SmallPtrSet<const Function *, 8> Handing;
    for (const Site &Where : make_filter_range(Each->Sites, followsAlgorithm))
      if (Where.Kind == EventKind::Change)
        Handing.insert(Where.Owner);
      else
        Handed.insert(Where.Layout);
    for (const Site &Where : Each->Sites)
      if (Where.Kind == EventKind::Locate && Handing.contains(Where.Owner))
        Handed.insert(Where.Subject->Layout);
    for (const Type *Layout : Handed)
      if (const Type &Container = unwrap(*Layout); Container.Element)
        HandedOver.insert(typeKey(*Container.Element));
  }
}

bool KnownMemory::isUnwatched(const Location &Element) const {
  const Type *Held = unwrap(*Element.Holder.Layout).Element;
  return Held && HandedOver.contains(typeKey(*Held)) &&
         (Element.Beyond.front().Index + 1) * Held->Size > ContentsLimit;
}

template <typename Map>
auto KnownMemory::overlapping(Map &All, const Extent &Wanted) {
  auto First = All.lower_bound(Wanted.FirstBit), Last = First;
  if (First != All.begin() && std::prev(First)->second.Where.overlaps(Wanted))
    --First;
  while (Last != All.end() && Last->second.Where.overlaps(Wanted))
    ++Last;
  return make_range(First, Last);
}

/// Copies into `To` the part of `From` that it overlaps. Where their shapes do
/// not fit, it calls `OnMisfit` with the steps to the part of `To` concerned.
static void merge(const Extent &To, KnownValue &Into, const Extent &From,
                  const KnownValue &New, function_ref<void(PathRef)> OnMisfit) {
  Path Inward, Outward;
  if (To.findSteps(From, Inward))
    return Into.assign(*To.Layout, Inward, New);
  if (From.findSteps(To, Outward)) {
    Into = New.part(Outward);
    return;
  }
  // A store through a cast pointer does not tell its number's sign.
  if (New.Held.Is == Value::Form::Integer && !From.IsBitField) {
    Location Least = Location{To}.part(Inward);
    const Extent &Inner = Least.Holder;
    TypeKind Kind = unwrap(*Inner.Layout).Kind;
    if (Least.Beyond.empty() && Inner.FirstBit == From.FirstBit &&
        Inner.Bits == From.Bits &&
        (Kind == TypeKind::Signed || Kind == TypeKind::Unsigned)) {
      KnownValue Converted = New;
      Converted.Held.Number = APSInt(New.Held.Number.extOrTrunc(From.Bits),
                                     Kind == TypeKind::Unsigned);
      return Into.assign(*To.Layout, Inward, Converted);
    }
  }
  // A base class is no member of its derived class, but its members are.
  if (!New.Held.hasParts() || format::isContainer(unwrap(*From.Layout).Kind))
    return OnMisfit(Inward);
  for (const Value::Part &Each : New.Held.Parts) {
    PathStep Step = New.Held.Is == Value::Form::Record
                        ? PathStep::member(Each.Name)
                        : PathStep::element(Each.Index);
    std::optional<Member> Part = findPart(*From.Layout, Step);
    if (!Part)
      return OnMisfit(Inward);
    if (Extent Inner = From.part(*Part); Inner.overlaps(To))
      merge(To, Into, Inner, New.part(Step), OnMisfit);
  }
  if (New.Held.IsCut)
    OnMisfit(Inward);
}

ArrayRef<AliasKey> KnownMemory::keysOfElements(const Type &Layout,
                                               bool OnlyMovable) const {
  auto [Found, IsNew] = ElementKeys.try_emplace({&Layout, OnlyMovable});
  if (IsNew) {
    DenseSet<AliasKey> Keys;
    for (const Type *Each : containersIn(Layout))
      if (Each->Element && (!OnlyMovable || (Each->Kind == TypeKind::Sequence &&
                                             Each->Element->Depth)))
        addAliasKeys(*Each->Element, Keys);
    Found->second.assign(Keys.begin(), Keys.end());
  }
  return Found->second;
}

static bool isLater(const DenseMap<AliasKey, Moment> &Times, AliasKey Key,
                    Moment Since) {
  auto Found = Times.find(Key);
  return Found != Times.end() && Since < Found->second;
}

void KnownMemory::age(KnownValue &Known, const Type &Layout, Moment Since,
                      AliasKey Alias) const {
  // Another thread can have had a turn only where this one has read the clock.
  if (Since < LostAt || Since.Time < std::min(Now.Time, BlindUntil) ||
      (Alias && isLater(Moved, Alias, Since)))
    return Known.doubt(Layout);
  if (Layout.Depth && Since < LastWritten)
    Known.doubtElements(Layout, [&](const Type &Container) {
      return any_of(keysOfElements(Container, /*OnlyMovable=*/false),
                    [&](AliasKey Key) { return isLater(Written, Key, Since); });
    });
}

bool KnownMemory::concerns(const WriteOutline &Made) const {
  return !Cells.empty() &&
         (!overlapping(Cells, Made.Target).empty() ||
          (Made.Anchor && !overlapping(Cells, Made.Anchor).empty()));
}

void KnownMemory::observe(const Event &Next, const WriteOutline &Made,
                          bool IsWanted) {
  Now = Moment::after(Next);
  if (Made.Is == Write::Renewal || Made.Is == Write::Expiry) {
    renew(Made, IsWanted);
  } else if (Made.Is != Write::Loss && Made.Target &&
             (IsWanted || concerns(Made))) {
    Store Stored = decodeStore(Next);
    apply(Write(Made, Next, &Stored));
  }
  note(Made);
}

void KnownMemory::observe(const Write &Made, bool IsWanted) {
  Now = Made.At.passed();
  if (Made.Is == Write::Renewal || Made.Is == Write::Expiry)
    renew(Made, IsWanted);
  else if (Made.Is != Write::Loss && Made.Target &&
           (IsWanted || concerns(Made)))
    apply(Made);
  note(Made);
}

/// What a write does to the memory that it may have changed indirectly.
void KnownMemory::note(const WriteOutline &Made) {
  if (Made.Is == Write::Loss && !Made.Target) {
    LostAt = Made.At;
  } else if (Made.Is == Write::Loss) {
    for (Cell &Each : make_second_range(overlapping(Cells, Made.Target))) {
      Each.Known.doubt(*Each.Where.Layout);
      Each.IsAhead = true;
      ++Version;
    }
    doubtElementsIn(Made.Target);
  }
  if (Made.Is != Write::Store || !Made.Target.HasAddress)
    return;
  for (AliasKey Key : {Made.Alias, Made.Repointed})
    if (Key)
      LastWritten = Written[Key] = Made.At;
  if (!Made.Target.Layout->Depth ||
      (Made.Target.Local && !Made.IsFromElsewhere))
    return;
  if (Made.IsFromElsewhere)
    for (AliasKey Key :
         keysOfElements(*Made.Target.Layout, /*OnlyMovable=*/true))
      Moved[Key] = Made.At;
  doubtElementsIn(Made.Target);
}

/// A container that has changed may have moved or changed any element.
void KnownMemory::doubtElementsIn(const Extent &Holders) {
  auto First = Elements.lower_bound({Holders.FirstBit, 0}), Last = First;
  for (; Last != Elements.end() && Last->first < Holders.endBit(); ++Last)
    if (auto Found = Cells.find(Last->second);
        Found != Cells.end() && std::exchange(Found->second.Element, {})) {
      Found->second.Known.doubt(*Found->second.Where.Layout);
      ++Version;
    }
  Elements.erase(First, Last);
}

void KnownMemory::renew(const WriteOutline &Made, bool IsWanted) {
  const Extent &Fresh = Made.Target;
  auto Old = overlapping(Cells, Fresh);
  // The slot of a local that has left its scope may be a caller's by now.
  if (Made.Is == Write::Expiry && !Old.empty() &&
      !Fresh.covers(Old.begin()->second.Where))
    return;
  Version += !Old.empty();
  doubtElementsIn(Fresh);
  // A constructor runs in a local, or makes a member of a larger object.
  if (Cell *Around = Old.empty() ? nullptr : &Old.begin()->second;
      Around && !Fresh.Local && Around->Where.Local &&
      Around->Where.covers(Fresh)) {
    Around->Known.doubt(*Around->Where.Layout);
    return;
  }
  Cells.erase(Old.begin(), Old.end());
  if (IsWanted && Fresh.Local && Made.Is == Write::Renewal)
    Cells.insert({Fresh.FirstBit, {Fresh, {}, Now}});
}

void KnownMemory::doubt(const Write &Made) {
  for (Cell &Each : make_second_range(overlapping(
           Cells, Made.Element ? Made.Element->Holder : Made.Target))) {
    Path Steps;
    Each.Where.findSteps(Made.Element ? Made.Element->Holder : Made.Target,
                         Steps);
    Each.Known.doubt(*Each.Where.Layout, Steps);
    Each.IsAhead = true;
  }
}

void KnownMemory::keepOnly(ArrayRef<Extent> Needed) {
  std::map<uint64_t, Cell> Kept;
  for (const Extent &Each : Needed) {
    auto Found = overlapping(Cells, Each);
    Kept.insert(Found.begin(), Found.end());
  }
  Cells = std::move(Kept);
  std::erase_if(Elements,
                [&](const auto &Each) { return !Cells.contains(Each.second); });
}

/// Returns the cell that has the value now, if any has.
KnownMemory::Cell *KnownMemory::put(const Write &Made, const KnownValue &New) {
  const Extent &Shown = Made.Shown;
  bool IsSighting = Made.Is == Write::Sighting;
  auto Old = overlapping(Cells, Shown);
  Cell *Around = Old.empty() ? nullptr : &Old.begin()->second;
  if (Around && (Made.IsRestated || (IsSighting && !New.Held.isKnown())))
    return nullptr;
  Path Unused;
  // A store of another type to all of a cell makes a new one.
  if (!Around || !Around->Where.covers(Shown) ||
      (Shown.Bits == Around->Where.Bits && !IsSighting &&
       !Around->Where.Local && !Around->Where.findSteps(Shown, Unused))) {
    bool IsAhead =
        !Shown.Local && (!IsSighting || any_of(make_second_range(Old),
                                               std::mem_fn(&Cell::IsAhead)));
    Cells.erase(Old.begin(), Old.end());
    assert(overlapping(Cells, Shown).empty() && "cells never overlap");
    Cell Added = {Shown, New, Made.At, Made.IsMember ? Made.Alias : 0, IsAhead};
    return &Cells.insert({Shown.FirstBit, std::move(Added)}).first->second;
  }
  const Type &Layout = *Around->Where.Layout;
  age(Around->Known, Layout, std::exchange(Around->At, Made.At), Around->Alias);
  merge(Around->Where, Around->Known, Shown, New, [&](PathRef Steps) {
    if (!IsSighting)
      Around->Known.doubt(Layout, Steps);
  });
  if (Shown.Local && Shown.Bits == Around->Where.Bits) {
    Around->Where = Shown;
    Around->IsAhead = false;
  } else if (!Shown.Local && !IsSighting) {
    Around->IsAhead = true;
  }
  return Around;
}

void KnownMemory::putElement(const Location &Element, const Write &Made,
                             const KnownValue &New) {
  for (Cell &Each : make_second_range(overlapping(Cells, Element.Holder))) {
    const Type &Layout = *Each.Where.Layout;
    age(Each.Known, Layout, std::exchange(Each.At, Made.At), Each.Alias);
    Each.IsAhead |= !Made.Element || !Made.Element->Holder.Local;
    if (Path Steps; Each.Where.findSteps(Element.Holder, Steps)) {
      append_range(Steps, Element.Beyond);
      Each.Known.assign(Layout, Steps, New);
    } else {
      Each.Known.doubt(Layout, Steps);
    }
  }
}

void KnownMemory::apply(const Write &Made) {
  ++Version;
  KnownValue New = {Made.New};
  bool IsRacing = IsUnordered && Made.Is == Write::Store &&
                  any_of(overlapping(Cells, Made.Shown), [&](const auto &Each) {
                    return Each.second.At.Thread != Made.At.Thread;
                  });
  if (Made.IsRestated || IsRacing)
    New.Certain.emplace();
  if (Made.Element && !Made.IsRestated)
    putElement(*Made.Element, Made, New);
  // A short string has its elements in its own bytes.
  if (!Made.Shown.HasAddress ||
      (Made.Element && Made.Element->Holder.overlaps(Made.Shown)))
    return;
  Cell *Holding = put(Made, New);
  if (!Holding || Made.Is == Write::Sighting)
    return;
  if (Made.Element && Holding->Where.Bits == Made.Shown.Bits) {
    Holding->Element = Made.Element;
    Holding->Alias = 0;
    Holding->IsUnwatched = isUnwatched(*Made.Element);
    Elements.emplace(Made.Element->Holder.FirstBit, Holding->Where.FirstBit);
  } else if (!Made.Element && Holding->Element) {
    // It was written by its address, and the container has to show that too.
    putElement(*Holding->Element, Made, Holding->Known);
  }
}

KnownValue KnownMemory::read(const Location &Wanted) const {
  const Extent &Where = Wanted.Holder;
  auto Current = [&](const Cell &Each) {
    KnownValue Known = Each.Known;
    age(Known, *Each.Where.Layout, Each.At, Each.Alias);
    if (Each.IsUnwatched && Each.At.passed() < Now)
      Known.doubt(*Each.Where.Layout);
    return Known;
  };
  KnownValue Found;
  for (const Cell &Each : make_second_range(overlapping(Cells, Where)))
    merge(Where, Found, Each.Where, Current(Each), [](PathRef) {});
  if (Wanted.Beyond.empty())
    return Found;
  Found = Found.part(Wanted.Beyond);
  // An element that was not copied with its container may have a cell.
  for (auto Each = Elements.lower_bound({Where.FirstBit, 0});
       !Found.Held.isKnown() && Each != Elements.end() &&
       Each->first == Where.FirstBit;
       ++Each)
    if (auto Own = Cells.find(Each->second);
        Own != Cells.end() && Own->second.Element &&
        startsWith(Wanted.Beyond, Own->second.Element->Beyond))
      Found = Current(Own->second)
                  .part(PathRef(Wanted.Beyond)
                            .drop_front(Own->second.Element->Beyond.size()));
  return Found;
}

bool KnownMemory::agreesWith(const Locals::Entry &Own, const Extent &Where,
                             const Frame &In) const {
  // Once a local's scope has ended, its memory may be another variable's.
  if (!Where.HasAddress || (Own.isLocal() && !Own.isInScopeAt(In.Line)))
    return true;
  return Own.isLocal() && !(In.CheckedAt.passed() < Now) &&
         none_of(make_second_range(overlapping(Cells, Where)),
                 std::mem_fn(&Cell::IsAhead));
}

void KnownMemory::update(Frame &Old) const {
  for (Locals::Entry &Each : Old.Variables.entries()) {
    KnownValue Known = read(Each, Each.Where, Old);
    Each.IsStale = Known.isStale();
    Each.StaleMembers = Known.staleMembers();
    Each.IsArgument &= Known.Held == Each.Held;
    Each.Held = std::move(Known.Held);
  }
}

KnownValue KnownMemory::read(const Locals::Entry &Own, const Extent &Where,
                             const Frame &In) const {
  KnownValue Seen = Own.asSeen();
  if (agreesWith(Own, Where, In))
    return Seen;
  if (Own.isLocal()) {
    if (any_of(make_second_range(overlapping(Cells, Where)),
               std::mem_fn(&Cell::IsAhead))) {
      KnownValue Ahead = read({Where});
      Ahead.complete(Seen);
      return Ahead;
    }
    // The size of a variable array is not known here.
    if (!Where.Layout->Size)
      Seen.doubt(*Where.Layout);
    age(Seen, *Where.Layout, In.CheckedAt, 0);
    return Seen;
  }
  KnownValue Shared = read({Where});
  // Its path may lead elsewhere by now.
  bool IsRepointed = false;
  for (auto [Step, Next] : zip(Own.Steps, drop_begin(Own.Steps)))
    IsRepointed |= Step.Kind == StepKind::Member &&
                   Next.Kind != StepKind::Member &&
                   isLater(Written, pointerKey(Step.Name), Own.At);
  if (!Shared.Held.isKnown())
    Shared.Held = Own.Held;
  else if (!IsRepointed)
    return Shared;
  Shared.Certain.emplace();
  return Shared;
}

} // namespace lstrace

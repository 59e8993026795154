// A store's event has a path and, unless it is to a local, an address. Two more
// things are worked out here.
//
// Its anchor. In `this->rows[2] = 5`, the address is in the vector's heap
// block, which says nothing of `this->rows`. So the path is followed from an
// object whose address is known: `this`, a global, a located local, or the
// target of an earlier store. That object is the anchor, and the rest of the
// path names the element.
//
// Its alias key. `*cell = 5` may write an element of any container of ints, and
// the trace cannot tell. The key stands for the type or member that was
// written, so that KnownMemory can doubt just the containers that could hold
// it.
#include "query/Write.h"

#include "query/Names.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace lstrace {

/// It is never 0, nor one of the keys that DenseSet keeps for itself.
template <typename... Parts> static AliasKey keyOf(const Parts &...All) {
  return uint32_t(hash_combine(All...)) >> 2 | 1;
}

AliasKey typeKey(const Type &Wrapped) {
  const Type &Layout = unwrap(Wrapped);
  if (Layout.Kind == TypeKind::Array)
    return typeKey(*Layout.Element);
  // A number may be written as one of the other sign.
  bool IsNumber = is_contained(
      {TypeKind::Signed, TypeKind::Unsigned, TypeKind::Char, TypeKind::Enum},
      Layout.Kind);
  return keyOf(IsNumber ? TypeKind::Signed : Layout.Kind, Layout.Size);
}

/// Visits a key for each run of the first members, as a base class is one.
static AliasKey classKey(const Type &Class,
                         function_ref<void(AliasKey)> Visit) {
  AliasKey Key = 0;
  for (const Member &Each : Class.Members)
    Visit(Key = keyOf(Key, Each.Name, Each.BitOffset));
  return Key;
}

AliasKey pointerKey(StringRef Name) { return keyOf(TypeKind::Pointer, Name); }

void addAliasKeys(const Type &Layout, DenseSet<AliasKey> &Keys) {
  // The type itself is in the set as a mark that it has been visited.
  if (!Keys.insert(keyOf(&Layout)).second)
    return;
  Keys.insert(typeKey(Layout));
  classKey(Layout, [&](AliasKey Key) { Keys.insert(Key); });
  if (Layout.Element)
    addAliasKeys(*Layout.Element, Keys);
  for (const Member &Each : Layout.Members) {
    Keys.insert(keyOf(Each.Name));
    addAliasKeys(*Each.Layout, Keys);
  }
}

SmallVector<const Type *, 0> containersIn(const Type &Layout) {
  SmallVector<const Type *, 0> Found;
  SmallVector<const Type *> Unvisited = {&Layout};
  for (SmallPtrSet<const Type *, 8> Seen; !Unvisited.empty();) {
    const Type *Next = Unvisited.pop_back_val();
    if (!Next || !Seen.insert(Next).second)
      continue;
    if (format::isContainer(Next->Kind))
      Found.push_back(Next);
    Unvisited.push_back(Next->Element);
    append_range(Unvisited,
                 map_range(Next->Members, std::mem_fn(&Member::Layout)));
  }
  return Found;
}

SmallVector<WriteOutline, 0> expiriesOf(const Event &Ended) {
  SmallVector<WriteOutline, 0> All;
  for (const Variable *Each : make_first_range(Ended.In->Addresses))
    All.push_back({Write::Expiry, Moment::before(Ended),
                   Extent::ofLocal(*Ended.In, *Each)});
  return All;
}

Write::Write(const WriteOutline &Outline, const Event &From,
             const lstrace::Store *Stored)
    : WriteOutline(Outline), Shown(Target), IsRestated(From.IsRestated) {
  if (!Stored)
    return;
  Target = Extent::ofStore(From, *Stored);
  if (From.Kind == EventKind::Change && Stored->Steps.size() > 1) {
    New = decodeChangedVariable(From);
  } else {
    Shown = Target;
    New = Stored->New;
  }
  if (Anchor)
    Element =
        Location{Anchor}.part(PathRef(Stored->Steps).drop_front(AnchorSteps));
}

bool Write::touches(const Location &Watched) const {
  if (Target.overlaps(Watched.Holder) && !Element)
    return true;
  if (!Element)
    return false;
  if (!Element->Holder.overlaps(Watched.Holder))
    return Target.overlaps(Watched.Holder);
  return startsWith(Watched.Beyond, Element->Beyond) ||
         startsWith(Element->Beyond, Watched.Beyond);
}

const Type *WriteLocator::classOf(const Call &Open) {
  return Open.This ? Open.Callee->Class : nullptr;
}

WriteLocator::SiteFacts &WriteLocator::factsOf(const Event &Stored) {
  const Site &Where = *Stored.Where;
  if (Facts.size() <= Where.Number)
    Facts.resize(Where.Number + 1);
  SiteFacts &Own = Facts[Where.Number];
  if (std::exchange(Own.IsKnown, true))
    return Own;
  PathRef Steps = Where.Steps;
  Own.IsAnchor = Where.Holes.empty() && !containersIn(*Where.Layout).empty();
  // Any index does for a hole, to tell whether the path stays in its object.
  Path Filled(Steps);
  for (const Hole &Each : Where.Holes)
    Filled[Each.Step] = PathStep::element(0);
  const Type *Class = stepsInThis(Steps).empty() ? nullptr : Where.Owner->Class;
  const Type &Start = Class ? *Class : *Where.Subject->Layout;
  Own.IsIndirect = !findPart(Start, PathRef(Filled).drop_front(Class ? 2 : 1));

  const PathStep &Last = Steps.back();
  bool IsNamed = Steps.size() > 1 && Last.Kind == StepKind::Member;
  if (unwrap(*Where.Layout).Kind == TypeKind::Pointer &&
      (IsNamed || Where.Subject->IsGlobal))
    Own.Repointed = pointerKey(Last.Name);
  if (Where.Subject->IsGlobal && !Own.IsIndirect)
    return Own;
  bool IsInClass = !Own.IsIndirect && Steps.size() > 1 && Start.isRecord();
  Own.IsMember = IsInClass || IsNamed;
  Own.Alias = IsInClass ? classKey(Start, [](AliasKey) {})
              : IsNamed ? keyOf(Last.Name)
                        : typeKey(*Where.Layout);
  return Own;
}

void WriteLocator::findAnchor(const Event &Stored, SiteFacts &Known,
                              WriteOutline &Found) {
  const Call &In = *Stored.In;
  PathRef Steps = Stored.Where->Steps;
  const Variable &Root = *Stored.Where->Subject;
  auto Take = [&](const Extent &Start, size_t Count) {
    Found.Anchor = Start;
    Found.AnchorSteps = Count;
  };
  if (const Type *Class = classOf(In); Class && !stepsInThis(Steps).empty())
    Take(Extent::at(In.This, *Class), 2);
  else if (auto Global = Globals.find({&Root, Stored.On->Index});
           Global != Globals.end())
    Take(Extent::at(Global->second, *Root.Layout), 1);
  else
    for (const Variable *Local : make_first_range(In.Addresses))
      if (Local->Name == Root.Name && Local->Line == Root.Line &&
          Local->Column == Root.Column)
        Take(Extent::ofLocal(In, *Local), 1);
  for (auto [Where, Address] : Anchors[In])
    if (size_t Count = Where->Steps.size();
        Found.AnchorSteps <= Count && Count < Steps.size() &&
        Where->Subject->Line == Root.Line && startsWith(Steps, Where->Steps))
      Take(Extent::at(Address, *Where->Layout), Count);
  if (!Found.Anchor)
    return;
  const Type &Start = *Found.Anchor.Layout;
  if (std::exchange(Known.AnchorSteps, Found.AnchorSteps) !=
      Found.AnchorSteps) {
    Known.IsElement =
        Location{Found.Anchor}
            .part(PathRef(pathOf(Stored)).drop_front(Found.AnchorSteps))
            .isElement();
    Known.AnchorAlias = Root.IsGlobal && Found.AnchorSteps == 1 ? 0
                        : Start.isRecord() ? classKey(Start, [](AliasKey) {})
                                           : typeKey(Start);
  }
  if (!Known.IsElement)
    Found.Anchor = {};
}

/// Only the nearest callers are searched, to bound the cost of each store.
static bool isInLocal(const Call *Open, uint64_t Address) {
  constexpr unsigned MostCalls = 8;
  for (unsigned Count = 0; Open && Count < MostCalls;
       ++Count, Open = Open->Parent.get())
    for (auto [Local, Start] : Open->Addresses)
      if (Address - Start < Local->Layout->Size)
        return true;
  return false;
}

WriteOutline WriteLocator::observe(const Event &Next) {
  if (Next.startsCall())
    Anchors[*Next.In].clear();
  // A hot function may write this memory unrecorded; with no size, any memory.
  if (Next.Kind == EventKind::Allocate && Next.isFromElsewhere())
    return {
        Write::Loss,
        Moment::before(Next),
        {nullptr, 8 * Next.field(0), 8 * Next.field(1), /*HasAddress=*/true}};
  if (Next.renewsMemory())
    return {Write::Renewal, Moment::before(Next), Extent::ofRenewal(Next)};
  // A loss that has no thread is listed last, but is of the oldest events.
  if (Next.Kind == EventKind::Gap && !Next.On->IsWholeProcess)
    return {Write::Loss, Moment::before(Next)};
  if (!Next.isStore())
    return {};

  const Site &Where = *Next.Where;
  const Variable &Root = variableOf(Next);
  // A path that led through what is stored here may lead elsewhere now.
  auto &Own = Anchors[*Next.In];
  erase_if(Own, [&](const auto &Each) {
    return Each.first->Subject->Name == Root.Name &&
           startsWith(Each.first->Steps, Where.Steps);
  });
  bool IsSighting = Next.IsRestated || Where.Flags & format::SiteIsBinding;
  WriteOutline Found = {IsSighting ? Write::Sighting : Write::Store,
                        Moment::before(Next)};
  Found.IsFromElsewhere = Next.isFromElsewhere();
  if (!Where.hasAddress() || Where.Steps.empty()) {
    Found.Target = Extent::ofLocal(*Next.In, Root);
    return Found;
  }
  uint64_t Address = Next.lastField();
  SiteFacts &Known = factsOf(Next);
  Found.Target = Extent::at(Address, *Where.Layout);
  if (!Where.Layout->Size && Next.Source->IsCaptured)
    Found.Target.Bits = std::max(Found.Target.Bits, 8 * Next.field(0));
  if (Known.IsIndirect)
    findAnchor(Next, Known, Found);
  if (Known.IsAnchor && Root.IsGlobal && Where.Steps.size() == 1)
    Globals[{&Root, Next.On->Index}] = Address;
  else if (Known.IsAnchor)
    Own.emplace_back(&Where, Address);
  Found.Repointed = Known.Repointed;
  Found.IsMember = Known.IsMember;
  // A container may itself be an element of another.
  Found.Alias = Found.Anchor ? Known.AnchorAlias : Known.Alias;
  if (Found.Alias &&
      isInLocal(Next.In, Found.Anchor ? Found.Anchor.FirstBit / 8 : Address))
    Found.Alias = 0;
  return Found;
}

} // namespace lstrace

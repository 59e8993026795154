#include "query/ProgramState.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace lstrace {

static bool hasMember(const Type &Layout, const StringSet<> &Names,
                      SmallPtrSetImpl<const Type *> &Seen) {
  return Seen.insert(&Layout).second &&
         ((Layout.Element && hasMember(*Layout.Element, Names, Seen)) ||
          any_of(Layout.Members, [&](const Member &Each) {
            return Names.contains(Each.Name) ||
                   hasMember(*Each.Layout, Names, Seen);
          }));
}

bool ProgramState::namesKeptMember(const Event &Stored) {
  if (MemberNames.empty())
    return false;
  const Site &Where = *Stored.Where;
  const Variable &Root = variableOf(Stored);
  auto [Found, IsNew] = NamesMember.try_emplace(
      Where.hasAddress() ? static_cast<const void *>(&Where) : &Root);
  if (SmallPtrSet<const Type *, 8> Seen; IsNew)
    // A store through a reference or a pointer may be to a member of any name,
    // but there are too many of those to keep.
    Found->second = hasMember(Where.hasAddress() ? *Where.Layout : *Root.Layout,
                              MemberNames, Seen) ||
                    (Where.hasAddress() &&
                     any_of(drop_begin(Where.Steps), [&](const PathStep &Each) {
                       return MemberNames.contains(Each.Name);
                     }));
  return Found->second;
}

bool ProgramState::observe(const Event &Next, bool IsKept) {
  for (const WriteOutline &Each : Expiring)
    ExpiringIn->observe(Next, Each, /*IsWanted=*/false);
  Expiring.clear();
  if (Next.startsCall() || Next.endsCall())
    Kept[*Next.In] = IsKept && !Next.endsCall() ? Next.In : nullptr;
  if (IsKept && KeepsStore &&
      (Next.isStore() || Next.Kind == EventKind::Locate)) {
    IsKept = KeepsStore(Next);
    // Text is left as it was stored, so that `word == "if"` finds its call.
    if (!IsKept && Next.isStore())
      Values[*Next.In].Variables.doubtBorrowed(Next, WiderData);
  }
  if (!Next.renewsMemory() && (IsKept || !Next.isStore()))
    Values.observe(Next);
  if (!FollowsMemory)
    return false;

  KnownMemory &Memory =
      Memories.try_emplace(Next.On->File, *Next.On->File).first->second;
  if (Next.startsCall())
    Homes[*Next.In] = &Memory;
  if (Next.endsCall() && !Next.In->Addresses.empty()) {
    Expiring = expiriesOf(Next);
    ExpiringIn = &Memory;
  }
  WriteOutline Made =
      Locator.skips(Next) ? WriteOutline() : Locator.observe(Next);
  if (!Made.concernsMemory()) {
    Memory.Now = Moment::after(Next);
    return false;
  }
  uint64_t Version = Memory.version();
  Memory.observe(Next, Made,
                 IsKept || (Next.isStore() && namesKeptMember(Next)));
  if (MemberNames.empty() && Memory.cellCount() > CellLimit)
    dropUnneededCells();
  return Memory.version() != Version;
}

/// A call that fills an array would otherwise leave a cell for each element.
void ProgramState::dropUnneededCells() {
  constexpr size_t LeastLimit = 4096;
  for (KnownMemory &Memory : make_second_range(Memories)) {
    std::vector<Extent> Needed;
    for (const Call *Open : Kept)
      if (Open) {
        for (const Locals::Entry &Each : Values[*Open].Variables.entries())
          Needed.push_back(Each.extentIn(*Open));
        for (const Variable *Each : make_first_range(Open->Addresses))
          Needed.push_back(Extent::ofLocal(*Open, *Each));
      }
    Memory.keepOnly(Needed);
    CellLimit = std::max({CellLimit, LeastLimit, 2 * Memory.cellCount()});
  }
}

StateView ProgramState::viewFor(const Call &Open) {
  const KnownMemory *Memory = FollowsMemory ? &memoryOf(Open) : nullptr;
  return {[Memory](const Extent &, Moment) { return Memory; }, Types};
}

Frame ProgramState::frameOf(const Call &Open) {
  Frame Now = Values[Open];
  for (Locals::Entry &Each : Now.Variables.entries())
    Each.Where = Each.extentIn(Open);
  if (FollowsMemory)
    memoryOf(Open).update(Now);
  return Now;
}

} // namespace lstrace

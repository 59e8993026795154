#include "explain/Regions.h"

using namespace llvm;

namespace lstrace {

static void addMembers(const Type &Layout, SmallVectorImpl<Target> &Found) {
  constexpr size_t MostMembers = 64;
  if (Layout.Kind != TypeKind::Struct)
    return;
  for (const Member &Each : Layout.Members)
    if (Found.size() < MostMembers) {
      Found.push_back(hash_value(Each.Name));
      addMembers(*Each.Layout, Found);
    }
}

SmallVector<Target, 2> Regions::targetsOf(const Site &Store) const {
  if (const Variable *Local = Changed.lookup(&Store))
    return {hash_combine(Store.Owner, Local->Name, /*IsBehind=*/false)};
  if (Store.Kind != EventKind::Store)
    return {};
  const PathStep *Last = &Store.Steps.front();
  for (const PathStep &Each : Store.Steps)
    if (Each.Kind == StepKind::Member)
      Last = &Each;
  bool IsLocal = Last == &Store.Steps.front() && !Store.Subject->IsGlobal;
  // A pointer is not the memory that it points at.
  bool IsBehind = Last != &Store.Steps.back() && Store.Subject->IsIndirect;
  Target Named = IsLocal ? hash_combine(Store.Owner, Last->Name, IsBehind)
                         : hash_value(Last->Name);
  SmallVector<Target, 2> Found = {Named};
  addMembers(*Store.Layout, Found);
  return Found;
}

static StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

Regions::Regions(const TraceFile &File) {
  for (const std::shared_ptr<Table> &Each : File.tables()) {
    for (const Function &Own : Each->Functions)
      Functions.try_emplace(Own.Name, &Own);
    for (const Run &Record : Each->Runs)
      for (const auto &Event : Record.Events)
        if (Event.Where->Kind == EventKind::Change &&
            Event.Fields[1].Encoding == format::FieldEncoding::Constant &&
            Event.Fields[1].Value < Each->Variables.size())
          Changed[Event.Where] = &Each->Variables[Event.Fields[1].Value];
    for (const Region &Own : Each->Regions)
      for (const Guard &Way : Own.Guards)
        Governed[Way.Test].push_back(&Own);
    for (const Site &Where : Each->Sites) {
      if (!Where.Within)
        continue;
      Sites[Where.Within].push_back(&Where);
      SitesOfFunction[Where.Owner].push_back(&Where);
      if (Where.Kind == EventKind::Line)
        Calls[unqualified(Where.Detail)].push_back(&Where);
    }
  }
}

template <typename Map, typename Key>
static auto listAt(const Map &Lists, const Key &Wanted) {
  auto Found = Lists.find(Wanted);
  return Found == Lists.end() ? decltype(ArrayRef(Found->second))()
                              : ArrayRef(Found->second);
}

ArrayRef<const Site *> Regions::sitesIn(const Region &Within) const {
  return listAt(Sites, &Within);
}

std::vector<const Site *> Regions::callsOf(const Function &Callee) const {
  ArrayRef Namesakes = listAt(Calls, unqualified(Callee.Name));
  std::vector<const Site *> Found;
  copy_if(Namesakes, std::back_inserter(Found),
          [&](const Site *Each) { return Each->Detail == Callee.Name; });
  if (Found.empty())
    Found = Namesakes;
  // What remains is a call through a pointer.
  return Found.empty() ? listAt(Calls, "").vec() : Found;
}

void Regions::addGoverned(Guard Way, DenseSet<const Region *> &Found) const {
  SmallVector<const Region *> Work;
  for (const Region *Each : listAt(Governed, Way.Test))
    if (is_contained(Each->Guards, Way))
      Work.push_back(Each);
  while (!Work.empty())
    if (const Region *Next = Work.pop_back_val(); Found.insert(Next).second)
      for (const Site *Where : sitesIn(*Next))
        if (Where != Way.Test)
          append_range(Work, listAt(Governed, Where));
}

void Regions::addTargets(const Site &Where, DenseSet<Target> &Found,
                         unsigned CallsLeft, bool IsInCallee) const {
  if (Where.Kind == EventKind::Store &&
      !(Where.Flags & format::SiteIsBinding) &&
      (!IsInCallee || Where.Subject->IsIndirect))
    Found.insert(targetsOf(Where).front());
  if (!IsInCallee && Changed.contains(&Where))
    Found.insert(targetsOf(Where).front());
  // Any call may print, or write where no site shows it.
  if (Where.Kind == EventKind::Line)
    Found.insert(hash_value(EventKind::Line));
  if (Where.Kind == EventKind::Line && CallsLeft)
    for (const Site *Each :
         listAt(SitesOfFunction, Functions.lookup(Where.Detail)))
      addTargets(*Each, Found, CallsLeft - 1, /*IsInCallee=*/true);
}

const DenseSet<Target> &Regions::omittedBy(Guard Taken) {
  auto [Known, IsNew] = Omitted.try_emplace({Taken.Test, Taken.Way});
  if (!IsNew)
    return Known->second;
  DenseSet<const Region *> Own, Others;
  for (uint32_t Way = 0; Way <= Taken.Test->Cases.size(); ++Way)
    addGoverned({Taken.Test, Way}, Way == Taken.Way ? Own : Others);
  // Deeper callees write nearly everything.
  constexpr unsigned CallsFollowed = 2;
  for (const Region *Each : Others)
    if (!Own.contains(Each))
      for (const Site *Where : sitesIn(*Each))
        addTargets(*Where, Known->second, CallsFollowed, /*IsInCallee=*/false);
  return Known->second;
}

} // namespace lstrace

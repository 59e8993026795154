#include "query/Suspects.h"

using namespace llvm;

namespace lstrace {

static constexpr size_t MaxSuspects = 16;

void Suspects::watch(const Event &Located) {
  Extent Local = Extent::ofRenewal(Located);
  Watched.erase(Watched.lower_bound(Local.FirstBit),
                Watched.lower_bound(Local.endBit()));
  Watched[Local.FirstBit] = {Local};
}

std::pair<Suspect *, uint64_t> Suspects::observe(const Event &Next) {
  if (Watched.empty() || !Next.In)
    return {};
  if (Next.endsCall())
    for (uint64_t Address : make_second_range(Next.In->Addresses))
      if (auto Found = Watched.find(8 * Address);
          Found != Watched.end() &&
          Found->second.Where.Owner == Next.In->Number)
        Watched.erase(Found);
  if (!Next.isStore() || Next.IsRestated || !mayHaveMemory(Next) ||
      Next.Where->Flags & format::SiteIsBinding)
    return {};
  Extent Target = Next.Where->hasAddress()
                      ? Extent::at(Next.lastField(), *Next.Where->Layout)
                      : Extent::ofLocal(*Next.In, variableOf(Next));
  auto After = Watched.lower_bound(Target.endBit());
  if (After == Watched.begin() ||
      !std::prev(After)->second.Where.overlaps(Target))
    return {};
  auto &[Local, Stores] = std::prev(After)->second;
  if (Target.Local) {
    if (Next.Kind == EventKind::Change || Next.Where->Steps.size() == 1)
      Stores.clear();
    return {};
  }
  if (Stores.size() == MaxSuspects)
    Stores.erase(Stores.begin());
  Stores.push_back({Next.Where, Next.On, Target});
  return {&Stores.back(), Local.Owner};
}

bool Suspects::hasAnyFor(const Event &Changed) const {
  auto Found =
      Watched.find(Extent::ofLocal(*Changed.In, variableOf(Changed)).FirstBit);
  return Found != Watched.end() && !Found->second.Stores.empty();
}

/// Untraced code may have written another value since.
static bool agrees(const Value &Written, const Value &New) {
  auto Holds = [](const Value &Whole, const Value &Part, auto &Self) -> bool {
    return Whole == Part || any_of(Whole.Parts, [&](const Value::Part &Each) {
             return Self(Each.Held, Part, Self);
           });
  };
  return !Written.isKnown() || Holds(Written, New, Holds) ||
         Holds(New, Written, Holds);
}

const Suspect *Suspects::blame(const Event &Changed,
                               const Store &Stored) const {
  if (!hasAnyFor(Changed))
    return nullptr;
  Extent Part = Extent::ofStore(Changed, Stored);
  for (const Suspect &Each : reverse(
           Watched.at(Extent::ofLocal(*Changed.In, *Stored.Subject).FirstBit)
               .Stores))
    if (Each.Target.overlaps(Part) && agrees(Each.Written, Stored.New))
      return &Each;
  return nullptr;
}

} // namespace lstrace

#include "debug/PastMemory.h"

#include "query/MemoryFollower.h"

using namespace llvm;

namespace lstrace {

PastMemory::PastMemory(const Traces &Input)
    : Types(Input), Input(Input), Empty(*Input.Files.front()) {
  forEachSite(Input, cantFail(findFunctions(Input, {})), [&](const Site &Each) {
    if (Each.Subject && Each.Subject->IsGlobal)
      GlobalWriters.Functions[Each.Owner] = Detail::Own;
  });
}

bool PastMemory::follow(ArrayRef<Extent> Wanted, Moment Start) {
  constexpr size_t MostRemembered = 64;
  auto IsFollowed = [&](const Extent &Each) {
    return any_of(Followed,
                  [&](const Extent &Old) { return Old.covers(Each); });
  };
  if (Wanted.empty() || Start == Moment::first() ||
      (Loaded && Loaded->first == Start && all_of(Wanted, IsFollowed)))
    return false;
  if (Followed.size() > MostRemembered)
    Followed.erase(Followed.begin(), Followed.end() - MostRemembered);
  for (const Extent &Each : Wanted)
    if (!IsFollowed(Each))
      Followed.push_back(Each);

  MemoryFollower Follower(Empty);
  for (const Extent &Each : Followed)
    Follower.follow(Each);
  Reader Events(Input);
  for (const Event *Next; (Next = Events.next(/*WithRenewals=*/true)) &&
                          Moment::before(*Next) < Start;)
    Follower.observe(*Next);
  Loaded.emplace(Start, std::move(Follower.Memory));
  return true;
}

KnownMemory PastMemory::startOf(Moment Start) const {
  return Loaded && Loaded->first == Start ? Loaded->second : Empty;
}

/// Each translation unit has its own Variable for a global.
static bool isSameGlobal(const Global &A, const Global &B) {
  return A.Named->Line == B.Named->Line && A.Named->Name == B.Named->Name;
}

void PastMemory::findGlobals() {
  Globals.emplace();
  if (!hasGlobals())
    return;
  DenseSet<std::pair<const Site *, uint32_t>> Seen;
  for (Reader Events(Input, &GlobalWriters);
       const Event *Next = Events.next();) {
    if (!Next->isStore() || !variableOf(*Next).IsGlobal ||
        !Seen.insert({Next->Where, Next->On->Index}).second)
      continue;
    Global New = {&variableOf(*Next),
                  Extent::ofVariable(*Next, decodeStore(*Next)),
                  Next->On->Index};
    if (New.Where && none_of(*Globals, [&](const Global &Each) {
          return Each.Where.FirstBit == New.Where.FirstBit;
        }))
      Globals->push_back(New);
  }
}

std::vector<Global> PastMemory::globals(uint32_t Thread) {
  if (!Globals)
    findGlobals();
  std::vector<Global> Visible;
  for (const Global &Each : *Globals)
    if (Each.Thread == Thread || count_if(*Globals, [&](const Global &Other) {
                                   return isSameGlobal(Each, Other);
                                 }) == 1)
      Visible.push_back(Each);
  return Visible;
}

} // namespace lstrace

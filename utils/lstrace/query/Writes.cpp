#include "query/Writes.h"

#include "query/Names.h"

using namespace llvm;

namespace lstrace {

static uint64_t bytesOf(const Member &Part) {
  return Part.BitSize ? divideCeil(Part.BitOffset % 8 + Part.BitSize, 8)
                      : std::max<uint64_t>(Part.Layout->Size, 1);
}

static WatchedMemory partAt(uint64_t Address, const Member &Part) {
  return {Address + Part.BitOffset / 8, bytesOf(Part)};
}

/// What the steps name, if that can be told from this event of their function.
static std::optional<WatchedMemory> memoryAt(const Event &Next, PathRef Steps) {
  if (PathRef Inside = stepsInThis(Steps); Next.Kind == EventKind::Enter &&
                                           Next.In->This && !Inside.empty() &&
                                           Next.Where->Layout)
    if (std::optional<Member> Part = findPart(*Next.Where->Layout, Inside))
      return partAt(Next.In->This, *Part);
  if (!Next.isStore() || variableOf(Next).Name != Steps.front().Name)
    return std::nullopt;
  Store Stored = decodeStore(Next);
  std::optional<uint64_t> Address = memoryOf(Next, Stored);
  const Variable &Root = *Stored.Subject;
  std::optional<Member> Wanted = findPart(*Root.Layout, Steps.drop_front());
  std::optional<Member> Written =
      findPart(*Root.Layout, PathRef(Stored.Steps).drop_front());
  // Any store to a variable's own bytes says where all of them are.
  if (Wanted && Written && (Address || !Root.IsIndirect)) {
    WatchedMemory Found =
        Address ? partAt(*Address - Written->BitOffset / 8, *Wanted)
                : WatchedMemory();
    if (!Root.IsIndirect && !Root.IsGlobal) {
      Found.Owner = Next.In->Number;
      Found.Local = &Root;
      Found.Steps.assign(Steps.begin(), Steps.end());
    }
    return Found;
  }
  if (Address && startsWith(Steps, Stored.Steps))
    if (std::optional<Member> Part =
            findPart(*Stored.Layout, Steps.drop_front(Stored.Steps.size())))
      return partAt(*Address, *Part);
  return std::nullopt;
}

Expected<WatchedMemory> WatchedMemory::namedBy(const Traces &Input,
                                               const std::string &FunctionGlob,
                                               PathRef Steps) {
  Expected<FunctionSet> Functions = findFunctions(Input, FunctionGlob);
  if (!Functions)
    return Functions.takeError();
  KnownNames Names(Input, *Functions);
  Focus Needed;
  for (const Function *Each : *Functions)
    Needed.Functions[Each] = Detail::Own;
  std::optional<WatchedMemory> Last;
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next()) {
    if (!Next->Where || !Functions->contains(Next->In->Callee))
      continue;
    if (Next->Kind == EventKind::Change)
      Names.add(variableOf(*Next));
    if (std::optional<WatchedMemory> Named = memoryAt(*Next, Steps))
      Last = std::move(Named);
  }
  if (Last)
    return *Last;
  if (Error Failure = Names.check(Steps))
    return Failure;
  return createStringError(
      "no store in " + FunctionGlob +
      " gives that path's address; `history` shows the paths that were stored");
}

static bool mayTouch(const Event &Next, const WatchedMemory &Watched) {
  if (Next.Where->Flags & format::SiteIsBinding)
    return false;
  if (Next.In->Number == Watched.Owner && &variableOf(Next) == Watched.Local)
    return true;
  if (!Watched.Address || !mayHaveMemory(Next))
    return false;
  return !Next.Where->hasAddress() ||
         (Next.lastField() < *Watched.Address + Watched.Size &&
          *Watched.Address <
              Next.lastField() +
                  std::max<uint64_t>(Next.Where->Layout->Size, 1));
}

static bool touches(const Event &Next, const Store &Stored,
                    const WatchedMemory &Watched) {
  std::optional<uint64_t> Start = memoryOf(Next, Stored);
  if (!Start || !Watched.Address)
    return Stored.Subject == Watched.Local &&
           (startsWith(Stored.Steps, Watched.Steps) ||
            startsWith(Watched.Steps, Stored.Steps));
  return *Start < *Watched.Address + Watched.Size &&
         *Watched.Address < *Start + std::max<uint64_t>(Stored.Layout->Size, 1);
}

void readWrites(const Traces &Input, const WatchedMemory &Watched,
                WritesVisitor Visitor) {
  bool IsAlive = !Watched.Owner;
  Reader Events(Input);
  while (const Event *Next = Events.next()) {
    if (Next->Kind == EventKind::Gap)
      Visitor.OnGap(*Next);
    if (!Next->Where)
      continue;
    if (Next->In->Number == Watched.Owner) {
      if (Next->endsCall())
        break;
      IsAlive = true;
    }
    if (!Next->isStore() || !IsAlive || !mayTouch(*Next, Watched))
      continue;
    if (Store Stored = decodeStore(*Next); touches(*Next, Stored, Watched))
      Visitor.OnWrite(*Next, Stored);
  }
}

} // namespace lstrace

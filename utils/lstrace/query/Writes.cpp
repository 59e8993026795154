// `writes` takes three readings. The first turns a path into a Location: the
// memory that it last named. The second finds the last allocation of that
// memory before then, which is when the object's life began. The third lists
// the stores that overlap the location, until the memory is allocated again.
//
// An element of a container has no fixed address. It is matched by its
// container and its key, and by its address too once a store has shown that.
#include "query/Writes.h"

#include "query/Seeking.h"

using namespace llvm;

namespace lstrace {

using Verdict = WriteFinder::Verdict;

Verdict WriteFinder::judge(const Event &Next, const WriteOutline &Made) {
  const Extent &Holder = Watched.Holder;
  bool IsOwners = Holder.Local && Next.In && Next.In->Number == Holder.Owner;
  if (IsOwners && Next.endsCall())
    IsAlive = false;
  if (!Made.Target || Made.Is == Write::Loss)
    return Verdict::Unrelated;
  bool IsNamed = IsOwners && Made.Target.Local == Holder.Local;
  IsAlive |= IsNamed;
  // An argument is stored before the trace says where.
  if (IsNamed && Next.isArgument() && !Next.IsRestated)
    return Verdict::Writes;
  if (!IsAlive ||
      !(Made.Target.overlaps(Holder) || Made.Anchor.overlaps(Holder) ||
        Made.Target.overlaps(Element)))
    return Verdict::Unrelated;
  if (Made.Is != Write::Renewal)
    return judgeStore(Next, Made);
  if (Holder.Local) {
    IsAlive = IsNamed || !Made.Target.Local;
    return Verdict::Unrelated;
  }
  Known.observe(Next, Made, /*IsWanted=*/false);
  HasValue = false;
  return Made.Target.covers(Holder) ? Verdict::Renews : Verdict::Unrelated;
}

Verdict WriteFinder::judgeStore(const Event &Next,
                                const WriteOutline &Outline) {
  // A reference to it may be bound in every call, and decoding is slow.
  if (Outline.Is == Write::Sighting && HasValue && !Next.IsRestated)
    return Verdict::Unrelated;
  Store Stored = decodeStore(Next);
  Write Made(Outline, Next, &Stored);
  bool IsByPath = Made.touches(Watched);
  if (!IsByPath && !Made.Target.overlaps(Element))
    return Verdict::Unrelated;
  if (IsByPath && !Watched.Beyond.empty() && Made.Is == Write::Store) {
    // A container that has changed as a whole may have moved its elements.
    if (!Made.Element)
      Element = {};
    else if (Made.Element->Beyond == Watched.Beyond)
      Element = Made.Target;
  }
  Value Old = Made.IsFromElsewhere ? Known.read(Watched).Held : Value();
  Known.observe(Made, /*IsWanted=*/true);
  HasValue = true;
  if (Next.Where->Flags & format::SiteIsBinding)
    return Verdict::Unrelated;
  Value New = Made.IsFromElsewhere ? Known.read(Watched).Held : Value();
  // A container may have changed without having that element at all.
  bool IsAbsent = !Watched.Beyond.empty() && !Made.New.isTruncated();
  return Made.IsFromElsewhere && Old == New && (Old.isKnown() || IsAbsent)
             ? Verdict::Repeats
             : Verdict::Writes;
}

Path WriteFinder::nameIn(const Event &From) const {
  Store Stored = decodeStore(From);
  if (Path Inner;
      Extent::ofStore(From, Stored).findSteps(Watched.Holder, Inner))
    append_range(Stored.Steps, concat<const PathStep>(Inner, Watched.Beyond));
  return Stored.Steps;
}

/// Calls `Visit(Event, Verdict)` for every event, while that returns true.
template <typename Visitor>
static void judgeAll(const Traces &Input, WriteFinder &Finder, Visitor Visit) {
  WriteLocator Locator;
  Reader Events(Input);
  while (const Event *Next = Events.next(/*WithRenewals=*/true))
    if (!Visit(*Next, Finder.judge(*Next, Locator.observe(*Next))))
      return;
}

std::optional<LastWrite> lastWriteTo(const Traces &Input,
                                     const Location &Wanted, Moment At) {
  std::optional<LastWrite> Last;
  WriteFinder Finder(Input, Wanted);
  judgeAll(Input, Finder, [&](const Event &Next, Verdict Given) {
    if (!(Moment::before(Next) < At))
      return false;
    if (Given == Verdict::Renews)
      Last.reset();
    else if (Given == Verdict::Writes && !Next.IsRestated)
      Last = {Next.id(), Finder.nameIn(Next)};
    return true;
  });
  return Last;
}

/// What the steps name, if that can be told from this event of their function.
static std::optional<Location> locationAt(const Event &Next, PathRef Steps) {
  Location Found;
  if (const Type *Class = WriteLocator::classOf(*Next.In);
      Class && !stepsInThis(Steps).empty() &&
      (Next.Kind == EventKind::Enter || Next.endsCall())) {
    Found =
        Location{Extent::at(Next.In->This, *Class)}.part(stepsInThis(Steps));
  } else if (Next.isStore() && variableOf(Next).Name == Steps.front().Name) {
    Store Stored = decodeStore(Next);
    // Any store to a variable's own bytes says where all of them are.
    Found = Location{Extent::ofVariable(Next, Stored)}.part(Steps.drop_front());
    if ((!Found.Holder || !Found.Beyond.empty()) &&
        startsWith(Steps, Stored.Steps))
      Found = Location{Extent::ofStore(Next, Stored)}.part(
          Steps.drop_front(Stored.Steps.size()));
  }
  return Found.Holder && (Found.Beyond.empty() || Found.isElement())
             ? std::optional(Found)
             : std::nullopt;
}

Expected<WatchedMemory> WatchedMemory::namedBy(const Traces &Input,
                                               const std::string &FunctionGlob,
                                               PathRef Steps) {
  Expected<FunctionSet> Functions = findFunctions(Input, FunctionGlob);
  if (!Functions)
    return Functions.takeError();
  KnownNames Names(Input, *Functions);
  Focus Needed;
  focusOnFunctions(*Functions, Detail::Own, Needed);
  std::optional<WatchedMemory> Last;
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next()) {
    if (!Next->Where || !Functions->contains(Next->In->Callee))
      continue;
    if (Next->Kind == EventKind::Change)
      Names.add(variableOf(*Next));
    // An element's own address says more than its container's does.
    if (std::optional<Location> Named = locationAt(*Next, Steps);
        Named &&
        (Named->Beyond.empty() || !Last || !Last->Where.Beyond.empty()))
      Last = {std::move(*Named), Moment::before(*Next)};
    // So that a local which is located after its first store has its address.
    if (Last && Next->endsCall() &&
        Last->Where.Holder.Owner == Next->In->Number)
      Last->Where =
          Location{Extent::ofLocal(*Next->In, *Last->Where.Holder.Local)}.part(
              Steps.drop_front());
  }
  if (Last)
    return *Last;
  if (Error Failure = Names.check(Steps))
    return Failure;
  return createStringError(
      "no store in " + FunctionGlob +
      " gives that path's address; `history` shows the paths that were stored");
}

/// When the life of the watched object began.
static Moment birthOf(const Traces &Input, const WatchedMemory &Watched) {
  Moment Birth = Moment::first();
  WriteFinder Finder(Input, Watched.Where);
  if (Watched.NamedAt && !Watched.Where.Holder.Local)
    judgeAll(Input, Finder, [&](const Event &Next, Verdict Given) {
      if (*Watched.NamedAt < Moment::before(Next))
        return false;
      if (Given == Verdict::Renews)
        Birth = Moment::before(Next);
      return true;
    });
  return Birth;
}

void readWrites(const Traces &Input, const WatchedMemory &Watched,
                WritesVisitor Visitor) {
  Moment Birth = birthOf(Input, Watched);
  unsigned Objects = 0;
  bool IsNewObject = true;
  // The last store's thread, until the clock has said by when that was made.
  const Thread *Unsettled = nullptr;
  WriteFinder Finder(Input, Watched.Where);
  judgeAll(Input, Finder, [&](const Event &Next, Verdict Given) {
    if (Next.On == Unsettled && Next.IsTimed)
      Unsettled = nullptr;
    if (Next.Kind == EventKind::Gap)
      Visitor.OnGap(Next);
    if (Given == Verdict::Unrelated || !(Birth < Moment::before(Next)))
      return true;
    if (Given == Verdict::Renews) {
      IsNewObject = true;
      return !Watched.NamedAt;
    }
    if (Given == Verdict::Repeats && !Watched.Where.Beyond.empty())
      return true;
    Objects += std::exchange(IsNewObject, false);
    Store Stored = decodeStore(Next);
    Path Named = Finder.nameIn(Next);
    if (Named.size() > Stored.Steps.size())
      if (std::optional<Value> Part = partOf(
              Stored.New, PathRef(Named).drop_front(Stored.Steps.size())))
        Stored = {Stored.Subject,
                  Named,
                  nullptr,
                  std::move(*Part),
                  {},
                  {},
                  {},
                  {},
                  {}};
    bool IsRepeat = Given == Verdict::Repeats;
    Visitor.OnWrite({Next, Stored, Objects,
                     !IsRepeat && Unsettled && Unsettled != Next.On, IsRepeat});
    if (!IsRepeat)
      Unsettled = Next.IsTimed ? nullptr : Next.On;
    return true;
  });
}

} // namespace lstrace

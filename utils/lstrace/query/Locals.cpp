#include "query/Locals.h"

#include "format/Records.h"
#include "query/Assignment.h"
#include "reader/TraceFile.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lstrace {

/// Keeps a call's memory bounded, whatever it writes.
static constexpr size_t MaxPlaces = 16;

bool Locals::updateHolders(const Event &From, const Store &Stored) {
  bool IsHeld = false;
  for (Entry &Each : Entries) {
    if (Each.Steps.size() >= Stored.Steps.size() ||
        !startsWith(Stored.Steps, Each.Steps) ||
        (Each.Subject && Each.Subject != Stored.Subject))
      continue;
    Effect Made = assignBeyond(
        Each.Held, Each.Subject ? Each.Subject->Layout : nullptr,
        PathRef(Stored.Steps).drop_front(Each.Steps.size()), Stored.shown());
    Each.IsStale |= Made == Effect::Outdated;
    Each.IsArgument &= Made == Effect::None;
    if (Made != Effect::None)
      Each.At = Moment::before(From);
    IsHeld |= Made == Effect::Assigned && !Each.IsStale;
  }
  return IsHeld;
}

void Locals::assignPlace(const Event &From, const Store &Stored) {
  if (updateHolders(From, Stored))
    return;
  // What is left of a place that holds this one would be out of date.
  erase_if(Entries, [&](const Entry &Each) {
    return !Each.Subject && Each.Held.Is == Value::Form::Record &&
           startsWith(Stored.Steps, Each.Steps);
  });
  if (size_t(std::ranges::count(Entries, nullptr, &Entry::Subject)) ==
      MaxPlaces)
    Entries.erase(std::ranges::find(Entries, nullptr, &Entry::Subject));
  Moment At = Moment::before(From);
  Entries.push_back(
      {nullptr, Stored.Steps, Stored.shown(),
       /*IsStale=*/From.IsRestated && !From.IsLast, /*IsArgument=*/false, At,
       At, Stored.Address ? Extent::ofStore(From, Stored) : Extent()});
}

void Locals::assignBase(const Event &From, const Store &Stored) {
  Store Part = Stored;
  std::string Qualifier =
      (Stored.Steps.back().Name.split('<').first + "::").str();
  std::optional<Member> Derived = findPart(
      *Stored.Subject->Layout, PathRef(Stored.Steps).drop_front().drop_back());
  for (const Value::Part &Each : Stored.New.Parts) {
    // A member that is hidden has its class in its name.
    std::string Hidden = Qualifier + Each.Name.str();
    std::optional<Member> Named =
        Derived ? findPart(*Derived->Layout, PathStep::member(Hidden))
                : std::nullopt;
    Part.Steps.back() = PathStep::member(Named ? Named->Name : Each.Name);
    Part.New = Each.Held;
    std::optional<Member> Inner =
        findPart(*Stored.Layout, PathStep::member(Each.Name));
    Part.Layout = Inner ? Inner->Layout : Stored.Layout;
    Part.Address = Inner && !Inner->BitSize && Stored.Address
                       ? std::optional(*Stored.Address + Inner->BitOffset / 8)
                       : std::nullopt;
    assign(From, Part);
  }
}

void Locals::doubtBorrowed(const Event &Stored, uint8_t Kinds) {
  const Site &Where = *Stored.Where;
  if (Stored.IsRestated || Where.Flags & format::SiteIsBinding ||
      !mayHaveMemory(Stored))
    return;
  const Variable &Root = variableOf(Stored);
  // Nothing can point into a local before it is initialized.
  if (!Where.hasAddress() && Where.Line == Root.Line && Where.Steps.size() <= 1)
    return;
  Extent Target = Where.hasAddress()
                      ? Extent::at(Stored.lastField(), *Where.Layout)
                      : Extent::ofLocal(*Stored.In, Root);
  Kinds &=
      (Stored.Kind == EventKind::Change ? Root.Layout : Where.Layout)->Owned;
  for (Entry &Each : Entries) {
    if (!Each.isLocal() || Each.Subject == &Root)
      continue;
    Each.WrittenBehind |= Kinds & Each.Subject->Layout->Borrowed;
    if (!Each.TextAt || !(Kinds & ByteData))
      continue;
    // The text's address is known, but not that of a changed string's letters.
    Extent Text = {nullptr, 8 * Each.TextAt, 8 * (Each.Held.Text.size() + 1),
                   /*HasAddress=*/true};
    if (Text.overlaps(Target) || (Stored.isFromElsewhere() && !Each.IsArgument))
      Each.WrittenBehind = ByteData;
  }
}

void Locals::assign(const Event &From, const Store &Stored) {
  if (Stored.Steps.back().Kind == StepKind::Base)
    return assignBase(From, Stored);
  if (From.IsRepeat && !From.Where->Holes.empty())
    forget(Stored.Steps.front());
  // The places that it overlaps or moves.
  erase_if(Entries, [&](const Entry &Each) {
    return !Each.Subject && startsWith(Each.Steps, Stored.Steps);
  });
  const Variable &Subject = *Stored.Subject;
  PathRef Inside = PathRef(Stored.Steps).drop_front();
  std::optional<Member> Part = findPart(*Subject.Layout, Inside);
  if (!Part)
    return assignPlace(From, Stored);

  auto Found = std::ranges::find(Entries, &Subject, &Entry::Subject);
  // In the order of their declarations, wherever the ring has cut the call.
  auto IsLater = [&](const Entry &Each) {
    return Each.Subject && Each.Subject->Line > Subject.Line;
  };
  if (Found == Entries.end())
    Found = Entries.insert(find_if(Entries, IsLater),
                           {&Subject, {Stored.Steps.front()}, Value()});
  Found->At = Moment::before(From);
  if (Inside.empty() || !Found->Held.isKnown())
    Found->Since = Found->At;
  if (Stored.Address)
    Found->Where = Extent::ofVariable(From, Stored);
  if (Found->IsStale)
    Found->Held = Value();
  assignPart(Found->Held, *Subject.Layout, Inside, Stored.shown());
  Found->IsStale = From.IsRestated && !From.IsLast;
  if (Inside.empty()) {
    Found->IsPartlyWatched = false;
    Found->WrittenBehind = 0;
    Found->TextAt = Found->Held.isText() && Stored.Text
                        ? Stored.New.Number.getLimitedValue()
                        : 0;
  } else if (Part->BitOffset / 8 >= format::MaxValueSize &&
             mayHaveMemory(From) && !Subject.IsIndirect) {
    Found->IsPartlyWatched |= any_of(Inside, std::mem_fn(&PathStep::isIndex));
  }
  Found->IsArgument = From.isArgument();
}

void Locals::forget(const PathStep &Root) {
  for (Entry &Each : Entries)
    Each.IsStale |=
        Each.Steps.front() == Root && Each.Held.Is != Value::Form::Address;
}

void Locals::markStale() {
  for (Entry &Each : Entries)
    Each.IsStale = true;
}

std::optional<Value> Locals::before(const Event &From,
                                    const Store &Stored) const {
  // Any number of stores may have been lost between two that are restated.
  if (From.IsRestated)
    return std::nullopt;
  std::optional<Value> Old = Stored.Old;
  auto Found = std::ranges::find(Entries, Stored.Subject, &Entry::Subject);
  // Others can write behind a pointer, or far into a large object, with no
  // event in this call. A VLA has no size.
  uint64_t Size = Stored.Subject->Layout->Size;
  bool IsWatched =
      !Stored.Subject->IsIndirect && Size != 0 && Size <= format::MaxValueSize;
  // The elements of a view belong to another object, and change with it.
  if (const Type &Layout = *Stored.Subject->Layout;
      Layout.Borrowed && !findPart(Layout, PathRef(Stored.Steps).drop_front()))
    IsWatched = false;
  if (!Old && IsWatched && Found != Entries.end() && !Found->IsStale)
    Old = partOf(Found->Held, PathRef(Stored.Steps).drop_front());
  return Old && Old->isKnown() ? Old : std::nullopt;
}

bool Locals::Entry::isInScopeAt(uint32_t Line) const {
  return !Subject || !Subject->LastLine ||
         (Subject->Line <= Line && Line <= Subject->LastLine);
}

bool Locals::Entry::hides(const Entry &Other, uint32_t Line) const {
  if (isInScopeAt(Line) != Other.isInScopeAt(Line))
    return isInScopeAt(Line);
  // Of two scopes around one line, the inner starts later. Where they end
  // together they may lie side by side, as two loops on one line do.
  if (Subject && Other.Subject && isInScopeAt(Line) &&
      Subject->LastLine != Other.Subject->LastLine)
    return std::pair(Subject->Line, Subject->Column) >
           std::pair(Other.Subject->Line, Other.Subject->Column);
  return Other.At < At;
}

const Locals::Entry *Locals::holderOf(PathRef Steps, uint32_t Line) const {
  const Entry *Best = nullptr;
  for (const Entry &Each : Entries)
    if (startsWith(Steps, Each.Steps) && (!Best || Each.hides(*Best, Line)))
      Best = &Each;
  return Best;
}

KnownValue Locals::Entry::asSeen() const {
  KnownValue Seen = {Held};
  const Type *Layout = Subject ? &unwrap(*Subject->Layout) : nullptr;
  if (IsStale || (IsPartlyWatched && Layout->Kind != TypeKind::Array) ||
      (TextAt && WrittenBehind))
    Seen.Certain.emplace();
  else if (IsPartlyWatched)
    erase_if(Seen.Certain.emplace(Held).Parts, [&](const Value::Part &Each) {
      return (Each.Index + 1) * Layout->Element->Size > format::MaxValueSize;
    });
  if (WrittenBehind)
    Seen.doubtElements(*Layout, [&](const Type &Container) {
      return Container.Borrowed & WrittenBehind;
    });
  return Seen;
}

void Frame::observe(const Event &Next, const Store *Stored) {
  if (Next.startsCall()) {
    Variables.clear();
    Arguments.clear();
    IsRestated = Next.IsRestated;
    // A restated call has 0 if its object is not known.
    bool HasThis = Next.In->Callee->Class && (Next.In->This || !IsRestated);
    This = HasThis ? std::optional(Next.In->This) : std::nullopt;
    CheckedAt = Moment::first();
    HasThreads = Next.On->File->threads().size() > 1;
  } else if (Next.Kind == EventKind::Enter ||
             (Next.Kind == EventKind::Line && !Next.Source)) {
    Variables.markStale();
  }
  if (Next.Source && !Next.IsRestated)
    CheckedAt = Moment::before(Next);
  Process = Next.On->Process;
  Thread = Next.On->Id;
  Number = Next.In->Number;
  Instance =
      Next.In->HasInstance ? std::optional(Next.In->Instance) : std::nullopt;
  Where = Next.Where;
  Line = Next.line();
  if (!Stored)
    return;
  if (Next.isArgument()) {
    if (!Next.IsRestated ||
        !is_contained(make_first_range(Arguments), Stored->Subject->Name))
      Arguments.emplace_back(Stored->Subject->Name, Stored->shownAtEvent());
    else if (!Next.IsLast)
      return;
  }
  Variables.doubtBorrowed(Next);
  Variables.assign(Next, *Stored);
}

void Frames::observe(const Event &Next) {
  if (!Next.isStore())
    return observe(Next, nullptr);
  Store Stored = decodeStore(Next);
  observe(Next, &Stored);
}

void Frames::observe(const Event &Next, const Store *Stored) {
  if (Next.Kind == EventKind::Gap)
    for (const Call *Open = Next.In; Open; Open = Open->Parent.get())
      All[*Open].Variables.markStale();
  else if (Next.In)
    All[*Next.In].observe(Next, Stored);
  const Call *Caller = Next.In ? Next.In->Parent.get() : nullptr;
  if (Caller && Next.startsCall() && Next.In->CalledAt && !Next.IsPicked)
    All[*Caller].moveTo(*Next.In->CalledAt);
  if (Caller && Next.Kind == EventKind::Return)
    All[*Caller].CheckedAt = Moment::before(Next);
}

} // namespace lstrace

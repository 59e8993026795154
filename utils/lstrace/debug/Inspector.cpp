#include "debug/Inspector.h"

#include "render/Text.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

static const PathStep Dereference = {.Kind = StepKind::Dereference};

bool Item::hasChildren() const {
  return Target || (Held.hasParts() && !Held.Parts.empty());
}

std::string Item::text() const {
  if (!Held.isKnown() && Held.Why == Value::NotCopied)
    return "<not recorded>";
  return TextStyle{.IsFull = !Held.hasParts()}.value(Held) +
         (IsStale || !Racing.empty() ? " (may be out of date)" : "");
}

/// An event that did not read the clock lies anywhere before its thread's next
/// one that did, as after a join.
static Moment horizonOf(const Traces &Input, const Window &Around, Moment At) {
  const Window::Entry *Last = Around.lastBefore(At);
  if (Input.Files.front()->threads().size() == 1 ||
      (Last && Last->At.passed() == At && Last->Kept.IsTimed))
    return At;
  for (const Window::Entry &Each :
       drop_begin(Around.entries(), Around.countBefore(At)))
    if (Each.At.Thread == At.Thread && Each.Kept.IsTimed)
      return Each.At;
  return Moment::last();
}

Inspector::Inspector(const Traces &Input, const Window &Around,
                     ObjectValues &Objects, const Stop &Here)
    : Input(Input), Around(Around), Objects(Objects), Here(Here),
      Horizon(horizonOf(Input, Around, Here.At)) {}

const CallState &Inspector::call(uint64_t Number) {
  auto [Found, IsNew] = Calls.try_emplace(Number);
  CallState &State = Found->second;
  if (!IsNew)
    return State;
  State = Around.stateOf(Number, Here.At);
  if (Number == Here.Call && Here.Where) {
    State.Values.Where = Here.Where;
    State.Values.Line = Here.Line;
  }
  return State;
}

Item Inspector::makeItem(Path Steps, Value Held, std::optional<Place> Where,
                         const Type *Layout) {
  Item New = {Steps.empty() ? "" : printable(spell(Steps)), std::move(Held),
              Steps, Layout, std::move(Where)};
  if (Layout && unwrap(*Layout).Kind == TypeKind::Optional)
    Layout = unwrap(*Layout).Element;
  if (New.Held.Is == Form::Address && Layout)
    if (const Type *Pointee = Objects.pointeeOf(*Layout))
      New.Target = {Pointee, New.Held.Number.getLimitedValue()};
  return New;
}

Item Inspector::itemOf(Path Steps, const Object &Target) {
  Item New = makeItem(std::move(Steps), Objects.valueOf(Target, Here.At),
                      Place{Target}, Target.Layout);
  New.Racing = Objects.racingParts(Target, Here.At, Horizon);
  return New;
}

static const CallState::Sighting *sightingOf(const CallState &In,
                                             PathRef Steps) {
  auto Found = find_if(In.Sightings, [&](const CallState::Sighting &Each) {
    return PathRef(Each.Steps) == Steps;
  });
  return Found == In.Sightings.end() ? nullptr : &*Found;
}

static bool isLocal(const Locals::Entry &Held) {
  return Held.Subject && !Held.Subject->IsGlobal;
}

static std::optional<Object> objectOf(const CallState &In,
                                      const Locals::Entry &Held) {
  if (!isLocal(Held) || Held.Subject->IsIndirect)
    if (const CallState::Sighting *Seen = sightingOf(In, Held.Steps))
      return Seen->Target;
  if (!Held.Subject)
    return std::nullopt;
  Object Named = {Held.Subject->Layout,
                  {},
                  Held.Subject,
                  Held.Steps,
                  isLocal(Held) ? In.Values.Number : 0};
  for (auto [Local, Address] : In.Identity->Addresses)
    if (Local == Held.Subject)
      Named.Address = Address;
  return Named;
}

std::optional<Inspector::Outdated>
Inspector::mayHaveChanged(const CallState &In,
                          const Locals::Entry &Held) const {
  std::optional<Object> Target = objectOf(In, Held);
  if (!Target || !Target->Address)
    return std::nullopt;
  if (!Target->Owner)
    return Outdated{*Target, sightingOf(In, Held.Steps)->At};
  // A call has reported the changes to its locals when it comes to a line.
  if (Here.isAtLine() && Here.Call == Target->Owner)
    return std::nullopt;
  return Outdated{*Target, In.LastEvent};
}

bool Inspector::isInWindow(const Outdated &Known) const {
  return Around.span().holds(Known.Since) && Around.span().holds(Horizon);
}

void Inspector::bringUpToDate(Item &Old, const Outdated &Known) {
  if (!isInWindow(Known)) {
    Item Now = itemOf({}, Known.Target);
    Old.IsStale = true;
    if (Now.Held.isKnown())
      Old = std::move(Now);
    return;
  }
  for (size_t Index = Around.countBefore(Known.Since.passed()),
              End = Around.countBefore(Horizon);
       Index < End; ++Index) {
    const Window::Entry &Each = Around.entries()[Index];
    bool HasHappened = Each.At < Here.At;
    Old.IsStale |= HasHappened && Each.Kept.Kind == EventKind::Gap;
    auto Change = Each.Made ? Known.Target.updateBy(*Each.Made) : std::nullopt;
    if (Change && HasHappened)
      Known.Target.apply(*Change, Old.Held);
    else if (Change && Each.At.Thread != Here.At.Thread &&
             !Each.Made->IsSighting)
      Old.Racing.push_back(Change->Steps);
  }
}

Item Inspector::itemOf(const CallState &In, const Locals::Entry &Held) {
  std::optional<Object> Target = objectOf(In, Held);
  Item Now = {.Name = "", .Held = Held.Held};
  Now.IsStale = Held.IsStale || Held.IsPartlyWatched;
  if (auto Alias = In.Aliases.find(Held.Subject);
      Alias != In.Aliases.end() && !Target->Address &&
      Alias->second.front() != Held.Steps.front())
    if (std::optional<Item> Same = find(In, Alias->second);
        Same && Same->Held.isKnown()) {
      Same->Name = printable(Held.Subject->Name);
      return *Same;
    }
  if (std::optional<Outdated> Known = mayHaveChanged(In, Held))
    bringUpToDate(Now, *Known);
  Item New = makeItem(Held.Steps, std::move(Now.Held),
                      Target ? std::optional(Place{*Target}) : std::nullopt,
                      Target ? Target->Layout : nullptr);
  New.IsStale = Now.IsStale;
  New.Racing = std::move(Now.Racing);
  return New;
}

std::optional<Item> Inspector::thisOf(const CallState &In) {
  if (!In.Class)
    return std::nullopt;
  uint64_t Address = In.Identity->This;
  return Item{.Name = "this",
              .Held = {Form::Address, APSInt::getUnsigned(Address)},
              .Steps = {PathStep::member("this")},
              .Target = Object{In.Class, Address}};
}

std::vector<Item> Inspector::locals(uint64_t Number) {
  const CallState &In = call(Number);
  const Frame &Now = In.Values;
  auto Visible = make_filter_range(
      Now.Variables.entries(), [&](const Locals::Entry &Each) {
        return isLocal(Each) && Each.isInScopeAt(Now.Line) &&
               Now.Variables.holderOf(Each.Steps, Now.Line) == &Each;
      });
  std::vector<Object> Old;
  for (const Locals::Entry &Each : Visible)
    if (auto Known = mayHaveChanged(In, Each); Known && !isInWindow(*Known))
      Old.push_back(Known->Target);
  Objects.fetch(Old, Here.At);

  std::vector<Item> All;
  if (std::optional<Item> This = thisOf(In))
    All.push_back(*This);
  for (const Locals::Entry &Each : Visible)
    All.push_back(itemOf(In, Each));
  return All;
}

std::vector<Item> Inspector::stored(uint64_t Number) {
  const CallState &In = call(Number);
  std::vector<Item> All;
  for (const Locals::Entry &Each : In.Values.Variables.entries()) {
    if (isLocal(Each))
      continue;
    std::optional<Object> Target = objectOf(In, Each);
    All.push_back(
        makeItem(Each.Steps, Each.Held,
                 Target ? std::optional(Place{*Target}) : std::nullopt,
                 Target ? Target->Layout : nullptr));
    All.back().IsStale = Each.IsStale;
  }
  return All;
}

std::vector<Item> Inspector::globals(uint64_t Number) {
  std::vector<Object> Found =
      Objects.globals(Around.standingOf(Number, Here.At).Thread);
  Objects.fetch(Found, Here.At);
  std::vector<Item> All;
  for (const Object &Each : Found)
    All.push_back(itemOf(Each.Steps, Each));
  return All;
}

std::optional<Item> Inspector::result() const {
  const Window::Entry *Last = Around.lastBefore(Here.At);
  if (Here.Is != Stop::Kind::Ended || !Last || !Last->Result)
    return std::nullopt;
  return Item{.Name = printable(Last->Kept.Where->Owner->Name) + "()",
              .Held = *Last->Result,
              .Layout = Last->Kept.Where->Layout,
              .Result = Last->Kept.id()};
}

Item Inspector::partOf(const Item &Whole, const PathStep &Step) {
  Path Steps = Whole.Steps;
  if (!Steps.empty())
    Steps.push_back(Step);
  if (Whole.Target && (Step == Dereference || Step.isIndex())) {
    Object Target = *Whole.Target;
    *Target.Address += Step.Index * Target.Layout->Size;
    Item Pointee = itemOf(Steps, Target);
    Pointee.IsStale = Whole.IsStale;
    return Pointee;
  }
  if (Step == Dereference && Whole.Layout &&
      unwrap(*Whole.Layout).Kind == TypeKind::Optional)
    return Whole;
  std::optional<Place> Where;
  if (Whole.Where && Step != Dereference)
    Where = Whole.Where->part(Step);
  Item Part = makeItem(
      Steps, lstrace::partOf(Whole.Held, PathRef(Step)).value_or(Value()),
      Where, Where ? Where->layout() : nullptr);
  Part.IsStale = Whole.IsStale;
  for (PathRef Each : Whole.Racing)
    if (Each.empty() || Each.front() == Step)
      Part.Racing.emplace_back(Each.drop_front(!Each.empty()));
  return Part;
}

std::vector<Item> Inspector::childrenOf(const Item &Whole) {
  std::vector<Item> All;
  auto Add = [&](const PathStep &Step, const Value &Held) {
    Item &New = All.emplace_back(partOf(Whole, Step));
    // No step leads to a map's entry whose key is a struct, or is cut.
    if (!New.Held.isKnown())
      New.Held = Held;
    New.Name = Step.Kind == StepKind::Member
                   ? printable(Step.Name)
                   : printable(spell({PathStep::member("x"), Step})).substr(1);
  };
  if (Whole.Target) {
    Item Pointee = partOf(Whole, Dereference);
    bool IsRecord = unwrap(*Pointee.Layout).isRecord();
    if (IsRecord && !Pointee.Held.isKnown())
      Pointee.Held = Form::Record;
    return IsRecord ? childrenOf(Pointee) : std::vector{Pointee};
  }

  const Value &Held = Whole.Held;
  if (Held.Is == Form::Record && Whole.Layout)
    for (const Member &Each : unwrap(*Whole.Layout).Members)
      if (!Each.Name.empty())
        Add(PathStep::member(Each.Name), {});
  for (const Value::Part &Each : Held.Parts) {
    if (ArrayRef Pair = Each.Held.Parts; Held.IsKeyed && Pair.size() == 2) {
      Add(PathStep::keyed(Pair[0].Held), Pair[1].Held);
      All.back().Name = '[' + TextStyle().value(Pair[0].Held) + ']';
    } else if (Held.Is == Form::Array) {
      Add(PathStep::element(Each.Index), Each.Held);
    } else if (!is_contained(map_range(All, std::mem_fn(&Item::Name)),
                             printable(Each.Name))) {
      Add(PathStep::member(Each.Name), Each.Held);
    }
  }
  if (Held.IsCut && Held.Is == Form::Array)
    All.push_back({"..."});
  if (Held.Last && !Held.IsKeyed)
    Add(PathStep::element(static_cast<int64_t>(Held.Length) - 1), *Held.Last);
  return All;
}

} // namespace lstrace

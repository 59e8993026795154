#include "debug/Inspector.h"

#include "render/Text.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

static const PathStep Dereference = {.Kind = StepKind::Dereference};

bool Item::hasChildren() const {
  return IsKnownPointer || (Known.Held.hasParts() && !Known.Held.Parts.empty());
}

std::string Item::text() const {
  const Value &Held = Known.Held;
  if (!Held.isKnown() && Held.Why == Value::NotCopied)
    return "<not recorded>";
  return TextStyle{.IsFull = !Held.hasParts()}.value(Held) +
         (Known.isStale() ? " (may be out of date)" : "");
}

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
  // A call has reported the changes to its locals when it comes to a line.
  if (Number == Here.Call && Here.Is == Stop::Kind::Line)
    State.Values.CheckedAt = Here.At;
  return State;
}

void Inspector::follow(ArrayRef<Extent> Wanted) {
  if (Past.follow(Wanted, Around.span().From))
    Memory.reset();
}

/// In such a trace, an event that did not read the clock lies anywhere before
/// its thread's next one that did, as after a join.
void Inspector::doubtUnorderedWrites() {
  const Window::Entry *Last = Around.lastBefore(Here.At);
  if (Last && Last->At.passed() == Here.At && Last->Kept.IsTimed)
    return;
  auto Later = drop_begin(Around.entries(), Around.countBefore(Here.At));
  auto Timed = find_if(Later, [&](const Window::Entry &Each) {
    return Each.At.Thread == Here.At.Thread && Each.Kept.IsTimed;
  });
  for (const Write &Each : Around.writes())
    if (Each.Is == Write::Store && Each.At.Thread != Here.At.Thread &&
        Here.At < Each.At && (Timed == Later.end() || Each.At < Timed->At))
      Memory->doubt(Each);
}

const KnownMemory &Inspector::memory() {
  if (Memory)
    return *Memory;
  Memory.emplace(Past.startOf(Around.span().From));
  for (const Write &Each : Around.writes())
    if (Each.At < Here.At)
      Memory->observe(Each, /*IsWanted=*/true);
  Memory->Now = Here.At;
  if (!Input.Files.front()->ordersThreads())
    doubtUnorderedWrites();
  return *Memory;
}

StateView Inspector::view() {
  auto MemoryFor = [this](const Extent &Wanted,
                          Moment Since) -> const KnownMemory * {
    // It is a local that nothing can have written since it was compared.
    if (Since == Here.At)
      return nullptr;
    if (!Around.span().holds(Since))
      follow(Wanted);
    return &memory();
  };
  return {MemoryFor, Past.Types};
}

Item Inspector::itemOf(Path Steps, NamedValue Found) {
  bool IsKnownPointer = view().pointeeOf(Found).has_value();
  std::string Name = Steps.empty() ? "" : printable(spell(Steps));
  return {std::move(Found), std::move(Name), std::move(Steps), IsKnownPointer};
}

std::vector<Item>
Inspector::itemsOf(const CallState &In,
                   function_ref<bool(const Locals::Entry &)> IsListed) {
  auto Listed = make_filter_range(In.Values.Variables.entries(), IsListed);
  // One reading serves for all of them.
  std::vector<Extent> Old;
  for (const Locals::Entry &Each : Listed)
    if (Extent Where = Each.extentIn(*In.Identity);
        Where.HasAddress && !Around.span().holds(In.Values.neededSince(Each)))
      Old.push_back(Where);
  follow(Old);
  std::vector<Item> All;
  for (const Locals::Entry &Each : Listed)
    All.push_back(itemOf(Each.Steps, view().of(*In.Identity, In.Values, Each)));
  return All;
}

static bool isVariable(const Locals::Entry &Held) {
  return Held.Subject && !Held.Subject->IsGlobal;
}

std::vector<Item> Inspector::locals(uint64_t Number) {
  const CallState &In = call(Number);
  const Frame &Now = In.Values;
  std::vector<Item> All = itemsOf(In, [&](const Locals::Entry &Each) {
    return isVariable(Each) && Each.isInScopeAt(Now.Line) &&
           Now.Variables.holderOf(Each.Steps, Now.Line) == &Each;
  });
  if (std::optional<NamedValue> This = StateView::thisOf(*In.Identity))
    All.insert(All.begin(), itemOf({PathStep::member("this")}, *This));
  return All;
}

std::vector<Item> Inspector::stored(uint64_t Number) {
  return itemsOf(call(Number), std::not_fn(isVariable));
}

std::vector<Item> Inspector::globals(uint64_t Number) {
  std::vector<Global> Found =
      Past.globals(Around.standingOf(Number, Here.At).Thread);
  follow(to_vector(
      map_range(Found, [](const Global &Each) { return Each.Where; })));
  std::vector<Item> All;
  for (const Global &Each : Found)
    All.push_back(
        itemOf({PathStep::member(Each.Named->Name)}, view().of({Each.Where})));
  return All;
}

std::optional<Item> Inspector::result() const {
  const Window::Entry *Last = Around.lastBefore(Here.At);
  if (Here.Is != Stop::Kind::Ended || !Last || !Last->Result)
    return std::nullopt;
  Item Returned = {{{*Last->Result}, std::nullopt, Last->Kept.Where->Layout},
                   printable(Last->Kept.Where->Owner->Name) + "()"};
  Returned.Result = Last->Kept.id();
  return Returned;
}

std::vector<Item> Inspector::childrenOf(const Item &Whole) {
  auto PartOf = [&](const PathStep &Step) {
    Path Steps = Whole.Steps;
    if (!Steps.empty())
      Steps.push_back(Step);
    return itemOf(Steps, view().part(Whole, Step));
  };
  if (Whole.IsKnownPointer) {
    Item Pointee = PartOf(Dereference);
    bool IsRecord = unwrap(*Pointee.Layout).isRecord();
    if (IsRecord && !Pointee.Known.Held.isKnown())
      Pointee.Known = {Form::Record};
    return IsRecord ? childrenOf(Pointee) : std::vector{Pointee};
  }

  std::vector<Item> All;
  auto Add = [&](const PathStep &Step, const Value &Held) {
    Item &New = All.emplace_back(PartOf(Step));
    // No step leads to a map's entry whose key is a struct, or is cut.
    if (!New.Known.Held.isKnown())
      New.Known = {Held, Whole.Known.isStale() ? std::optional(Value())
                                               : std::nullopt};
    New.Name = Step.Kind == StepKind::Member
                   ? printable(Step.Name)
                   : printable(spell({PathStep::member("x"), Step})).substr(1);
  };
  const Value &Held = Whole.Known.Held;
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
    All.push_back({{}, "..."});
  if (Held.Last && !Held.IsKeyed)
    Add(PathStep::element(static_cast<int64_t>(Held.Length) - 1), *Held.Last);
  return All;
}

} // namespace lstrace

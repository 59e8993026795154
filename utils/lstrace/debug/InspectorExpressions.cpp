// Finds what a hover or a watch names.
#include "debug/Inspector.h"

#include "query/Condition.h"
#include "query/Names.h"
#include "reader/Syntax.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

std::optional<Item> Inspector::findRoot(const CallState &In,
                                        const PathStep &Root) {
  const Frame &Now = In.Values;
  if (const Locals::Entry *Held = Now.Variables.holderOf(Root, Now.Line);
      Held && Held->Subject && !Held->Subject->IsGlobal &&
      Held->isInScopeAt(Now.Line))
    return itemOf(In, *Held);
  std::optional<Item> This = thisOf(In);
  if (Root.Name == "this")
    return This;
  if (This && findPart(*In.Class, Root))
    return partOf(partOf(*This, {.Kind = StepKind::Dereference}), Root);
  for (const Object &Each :
       Objects.globals(Around.standingOf(Now.Number, Here.At).Thread))
    if (Each.Root->Name == Root.Name ||
        Each.Root->Name.ends_with("::" + Root.Name.str()))
      return itemOf(Each.Steps, Each);
  return std::nullopt;
}

std::optional<Item> Inspector::find(const CallState &In, PathRef Steps) {
  auto Descend = [&](Item From, PathRef Rest) {
    for (const PathStep &Step : Rest)
      From = partOf(From, Step);
    return From;
  };
  std::optional<Item> Found = findRoot(In, Steps.front());
  if (Found)
    Found = Descend(*Found, Steps.drop_front());
  if (Found && Found->Held.isKnown())
    return Found;
  // A path with no layout along it is known if the call has stored to it.
  for (const Locals::Entry &Each : reverse(In.Values.Variables.entries()))
    if (!Each.Subject && startsWith(Steps, Each.Steps))
      return Descend(itemOf(In, Each), Steps.drop_front(Each.Steps.size()));
  return Found;
}

Expected<Item> Inspector::evaluate(uint64_t Number, StringRef Expression) {
  const CallState &In = call(Number);
  StringRef Rest = Expression.trim();
  if (std::optional<Path> Steps = consumePath(Rest); Steps && Rest.empty())
    if (std::optional<Item> Found = find(In, *Steps))
      return *Found;

  Expected<Condition> Parsed = Condition::parse(Expression);
  if (!Parsed)
    return Parsed.takeError();
  StringRef Missing;
  bool IsStale = false;
  std::optional<Value> Result =
      Parsed->evaluate([&](PathRef Steps) -> std::optional<Value> {
        if (std::optional<Item> Found = find(In, Steps)) {
          IsStale |= Found->IsStale || !Found->Racing.empty();
          return Found->Held.isKnown() ? std::optional(Found->Held)
                                       : std::nullopt;
        }
        std::optional<Value> Named = findEnumerator(Input, Steps.front().Name);
        if (!Named)
          Missing = Steps.front().Name;
        return Named;
      });
  if (!Result && !Missing.empty())
    return createStringError("'" + printable(Missing) +
                             "' has no recorded value here");
  return Item{.Name = printable(Expression),
              .Held = Result.value_or(Value()),
              .IsStale = IsStale};
}

} // namespace lstrace

// Finds what a hover or a watch names.
#include "debug/Inspector.h"

#include "query/Condition.h"
#include "query/Names.h"
#include "reader/Syntax.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

std::optional<Item> Inspector::find(const CallState &In, PathRef Steps) {
  const Frame &Now = In.Values;
  const PathStep &Root = Steps.front();
  const Locals::Entry *Own = Now.Variables.holderOf(Root, Now.Line);
  std::optional<NamedValue> Found;
  // A member goes by its bare name too, and so does a global of any call.
  if (!Own || !Own->isInScopeAt(Now.Line) ||
      (Own->Subject && Own->Subject->IsGlobal)) {
    if (const Type *Class = WriteLocator::classOf(*In.Identity);
        Class && findPart(*Class, Root)) {
      Path InThis = {PathStep::member("this"), {.Kind = StepKind::Dereference}};
      append_range(InThis, Steps);
      return find(In, InThis);
    }
    if (Root.Name != "this")
      for (const Global &Each :
           Past.globals(Around.standingOf(Now.Number, Here.At).Thread))
        if (!Found && (Each.Named->Name == Root.Name ||
                       Each.Named->Name.ends_with("::" + Root.Name.str())))
          Found = view().part(view().of({Each.Where}), Steps.drop_front());
  }
  if ((!Found || !Found->Known.Held.isKnown()) &&
      (!Own || Own->isInScopeAt(Now.Line)))
    if (auto Stored = view().find(*In.Identity, Now, Steps, Now.Line))
      Found = Stored;
  return Found ? std::optional(itemOf(Path(Steps), *Found)) : std::nullopt;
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
          IsStale |= Found->Known.isStale();
          const Value &Held = Found->Known.Held;
          return Held.isKnown() ? std::optional(Held) : std::nullopt;
        }
        std::optional<Value> Named = findEnumerator(Input, Steps.front().Name);
        if (!Named)
          Missing = Steps.front().Name;
        return Named;
      });
  if (!Result && !Missing.empty())
    return createStringError("'" + printable(Missing) +
                             "' has no recorded value here");
  return Item{{{Result.value_or(Value()),
                IsStale ? std::optional(Value()) : std::nullopt}},
              printable(Expression)};
}

} // namespace lstrace

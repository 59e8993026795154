// The requests of lstrace's own, which say where a value came from.
#include "debug/Session.h"

#include "query/Questions.h"
#include "query/Writes.h"
#include "reader/Syntax.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

using Response = Expected<json::Object>;

Expected<Question> Session::questionAbout(const Item &Asked) {
  StepFilter Whole;
  Whole.At = Asked.Result;
  if (Asked.Where) {
    std::optional<LastWrite> Last =
        lastWriteTo(Trace->Input, *Asked.Where, Paused->Here.At);
    if (!Last)
      return createStringError("the trace has no store to it before this stop");
    Whole.At = Last->Id;
    StepFilter Part = Whole;
    Part.Steps = Last->Steps;
    // An element of a container is not in the stored bytes.
    if (auto Found = expectedToOptional(findQuestion(Trace->Input, Part));
        Found && Found->Step == Last->Id)
      return *Found;
  }
  if (!Whole.At)
    return createStringError("ask about a variable, or a part of one");
  return findQuestion(Trace->Input, Whole);
}

Response Session::sources(Arguments Given) {
  if (Error Failure = checkHasFlow(Trace->Input))
    return Failure;
  Expected<Item> Named = itemOf(Given);
  if (!Named)
    return Named.takeError();
  Expected<Question> Asked = questionAbout(*Named);
  if (!Asked)
    return Asked.takeError();

  std::vector<json::Value> Steps;
  auto Describe = [&](size_t Index, const Cause &Own, const Event &Step) {
    Steps.resize(std::max(Steps.size(), Index + 1), nullptr);
    Steps[Index] = json::Object{
        {"id", spell(Own.Step)},
        {"text", TextStyle().describe(Step)},
        {"function", printable(Step.In->Callee->Name)},
        {"source", Trace->Files.describe(Trace->Files.fileOf(*Step.Where))},
        {"line", int64_t{Step.line()} + LineShift},
        {"sources", json::Array(map_range(
                        Own.Sources, [](EventId Id) { return spell(Id); }))}};
    if (Own.Rest.Kind != Origin::None)
      Steps[Index].getAsObject()->insert({"origin", nameOf(Own.Rest.Kind)});
  };
  Answer Found = explain(Trace->Input, *Asked, {}, Describe);
  Steps.resize(Found.Causes.size(), nullptr);
  return json::Object{{"steps", json::Array(Steps)},
                      {"truncated", Found.IsCut}};
}

Response Session::goToEvent(Arguments Given) {
  std::optional<EventId> Id = parseEventId(Given.getString("id").value_or(""));
  std::optional<Stop> Found = Id ? Trace->Steps.stopAt(*Id) : std::nullopt;
  if (!Found)
    return createStringError("no event of a call has that id");
  arrive(Found, Direction::Backward, "goto");
  return json::Object();
}

} // namespace lstrace

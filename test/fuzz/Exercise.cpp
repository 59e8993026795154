#include "Exercise.h"

#include "export/Perfetto.h"
#include "query/Divergence.h"
#include "query/Exceptions.h"
#include "query/History.h"
#include "query/Questions.h"
#include "query/Writes.h"
#include "reader/Syntax.h"
#include "render/CallTree.h"
#include "render/Causes.h"
#include "render/Stack.h"
#include "render/Statistics.h"
#include "render/Timeline.h"

#include "llvm/ADT/StringExtras.h"

#include <sys/mman.h>

using namespace llvm;

namespace lstrace {

Expected<Traces> openBytes(StringRef Bytes) {
  int Descriptor = memfd_create("trace", 0);
  raw_fd_ostream File(Descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  File << Bytes;
  return Traces::open({"/proc/self/fd/" + std::to_string(Descriptor)});
}

static void require(bool Condition, const char *Complaint) {
  if (!Condition)
    report_fatal_error(Complaint);
}

/// Follows the first variable that is stored.
static void exerciseQueries(const Traces &Input, const Event &Stored) {
  std::string Name = variableOf(Stored).Name.str();
  consumeError(readHistory(
      Input, "*", Name, {[](const HistoryEntry &) {}, [](const Event &) {}}));
  if (auto Watched = expectedToOptional(
          WatchedMemory::namedBy(Input, "*", parsePath(Name))))
    readWrites(Input, *Watched,
               {[](const FoundWrite &) {}, [](const Event &) {}});
  printFinalState(nulls(), FinalState::of(Input, 2, Stored.id()), {});
  Filters Tail;
  Tail.Last = 3;
  printTimeline(nulls(), cantFail(Selection::create(Input, Tail)), {});
  if (!errorToBool(checkHasFlow(Input)))
    if (auto Asked =
            expectedToOptional(findQuestion(Input, {"*", parsePath(Name)})))
      printCauses(nulls(), Input, *Asked, {true, true}, {});
  std::string Text = Name + " != 1";
  Filters Wanted;
  Wanted.Where = expectedToOptional(Condition::parse(Text));
  Wanted.Last = 20;
  if (auto Chosen = expectedToOptional(Selection::create(Input, Wanted))) {
    cantFail(printCallTree(nulls(), *Chosen, {}, /*WithSource=*/false));
    consumeError(exportPerfetto(nulls(), *Chosen, Name));
  }
}

void exerciseCommands(const Traces &Input) {
  Selection All = cantFail(Selection::create(Input, {}));
  std::string Json, Text;
  raw_string_ostream JsonStream(Json), TextStream(Text);
  bool HasQueried = false;
  Selection::Cursor Events(All);
  while (const Event *Next = Events.nextShown()) {
    printJsonLine(JsonStream, *Next);
    if (Next->isStore() && !std::exchange(HasQueried, true))
      exerciseQueries(Input, *Next);
  }

  FinalState State = FinalState::of(Input, 2);
  printFinalStateAsJson(JsonStream, State);
  printFinalState(TextStream, State, {});
  Statistics Counts(Input);
  Counts.printJson(JsonStream, 2);
  Counts.printText(TextStream, 2);
  cantFail(printCallTree(TextStream, All, {}, /*WithSource=*/false));
  cantFail(exportPerfetto(nulls(), All, {}));
  ExceptionCounts::of(Input);

  require(!compare(Input, Input).differs(), "a trace differs from itself");
  for (StringRef Line : split(StringRef(Json).drop_back(), '\n'))
    require(!errorToBool(json::parse(Line).takeError()), "invalid JSON");
  require(
      none_of(Text, [](uint8_t Byte) { return Byte < ' ' && Byte != '\n'; }),
      "a control character in text");
}

void exerciseCondition(StringRef Text) {
  // What is spelt from a path is read as that path again.
  StringRef Rest = Text;
  if (std::optional<Path> Steps = consumePath(Rest)) {
    std::string Spelt = spell(*Steps);
    require(spell(parsePath(Spelt)) == Spelt, "a path changes its spelling");
  }
  Expected<Condition> Parsed = Condition::parse(Text);
  if (!Parsed)
    return require(toString(Parsed.takeError()).size() < 200, "a long error");
  Value Row(Value::Form::Array);
  Row.Parts = {{"", 0, Value::integer(7)}, {"", 1, Value()}};
  const Value Values[] = {Value::integer(INT64_MIN),
                          Value(APFloat(0.5F)),
                          {Value::Form::String, "pear"},
                          {Value::Form::Char, "a"},
                          Value::Form::Null,
                          Row};
  Parsed->holds([&](PathRef Steps) {
    return partOf(Values[Steps.front().Name.size() % std::size(Values)],
                  Steps.drop_front());
  });
}

} // namespace lstrace

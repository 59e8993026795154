// lstrace history: each value that one variable took, and where.
#include "query/History.h"
#include "cli/Options.h"
#include "render/Json.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> history();
static Command History("history", "Print each value that one variable took",
                       history);
static Operand Trace(History, "TRACE");
static Operand FunctionGlob(History, "FUNCTION");
static Operand PathText(History, "PATH");
static StyleOptions Styling(History);
static JsonFlag AsJson(History);
static AgentTool ForAgents(History, "Use it to find when a variable first went "
                                    "wrong. It needs no --lstrace-flow.");

static void printAsJson(const HistoryEntry &Entry) {
  printJsonLine(outs(), [&](JsonWriter &Json) {
    writeCommonFields(Json, Entry.At);
    writeStoreFields(Json, Entry.At, Entry.Stored);
    if (Entry.Cause)
      Json.attributeObject("likely_cause", [&] {
        writePlace(Json, *Entry.Cause->Where);
        Json.attribute("thread", Entry.Cause->On->Id);
        writeAttribute(Json, "path", spell(Entry.Cause->Steps));
      });
  });
}

static void printCause(const Suspect &Cause, TextStyle Style) {
  outs() << "      likely by "
         << Style.assignment(spell(Cause.Steps), std::nullopt, Cause.Written)
         << Style.paint(Ink::Faint, "  " + placeOf(*Cause.Where)) << '\n';
  for (auto [Level, Each] : enumerate(Cause.Calls))
    outs() << (Level ? "        called by " : "        in ")
           << Style.signature(Each) << '\n';
}

static void printAsText(const HistoryEntry &Entry, TextStyle Style,
                        bool IsNewCall) {
  if (IsNewCall) {
    // The line of a call's argument comes before the later ones are known.
    Frame Called = Entry.In;
    if (Entry.At.isArgument()) {
      Called.Arguments.clear();
      Called.IsRestated = true;
    }
    outs() << Style.signature(Called)
           << Style.paint(Ink::Faint, "  call " + std::to_string(Called.Number))
           << '\n';
  }
  outs() << "  " << Style.describe(Entry.At, Entry.Stored, Entry.Stored.Old)
         << Style.paint(Ink::Faint, "  " + placeOf(*Entry.At.Where)) << '\n';
  if (Entry.Cause)
    printCause(*Entry.Cause, Style);
}

static Error print(const Traces &Input) {
  TextStyle Style = Styling.style();
  uint64_t LastCall = 0;
  GapPrinter Gaps(Style, AsJson);
  auto OnValue = [&](const HistoryEntry &Entry) {
    bool IsNewCall =
        std::exchange(LastCall, Entry.In.Number) != Entry.In.Number;
    Gaps.reset();
    if (AsJson)
      printAsJson(Entry);
    else
      printAsText(Entry, Style, IsNewCall);
  };
  if (Error Failure =
          readHistory(Input, FunctionGlob, PathText, {OnValue, Gaps}))
    return Failure;
  if (!LastCall)
    note("no value of " + PathText + " was recorded in " + FunctionGlob);
  return Error::success();
}

static Expected<int> history() { return forEachTrace(Trace, !AsJson, print); }

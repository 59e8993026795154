// lstrace exceptions: throw and catch pairs, and the profile for the compiler.
#include "query/Exceptions.h"
#include "cli/Options.h"
#include "format/ExceptionProfile.h"
#include "render/Json.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> exceptions();
static Command Exceptions("exceptions",
                          "List throw and catch pairs by frequency",
                          exceptions);
static TracePaths Paths(Exceptions);
static cl::opt<std::string>
    ProfilePath("o", cl::sub(Exceptions), cl::value_desc("PROFILE"),
                cl::desc("Write a profile for --lstrace-exception-profile"));
static StyleOptions Styling(Exceptions);
static JsonFlag AsJson(Exceptions);
static AgentTool
    ForAgents(Exceptions,
              "Use it to find exceptions that are swallowed, or thrown often.");

static std::string symbolOf(const Function &Named) {
  return (Named.LinkageName.empty() ? Named.Name : Named.LinkageName).str();
}

static format::ProfiledPair profileOf(const ExceptionPair &Pair) {
  const Function &Catcher = *Pair.Catch->Owner;
  format::ProfiledPair Profiled;
  Profiled.Count = Pair.Count;
  Profiled.Type = Pair.Type;
  Profiled.Catcher = symbolOf(Catcher);
  Profiled.HandlerOffset =
      Pair.Catch->Line - std::min(Pair.Catch->Line, Catcher.Start.Line);
  Profiled.File = Catcher.Start.File;
  for (const Function *Each : Pair.Through)
    Profiled.Through.push_back(symbolOf(*Each));
  if (Pair.Throw) {
    Profiled.Thrower = symbolOf(*Pair.Throw->Owner);
    Profiled.ThrowerFile = Pair.Throw->Owner->Start.File;
  }
  return Profiled;
}

static void printAsJson(const ExceptionPair &Pair, bool IsPartial) {
  printJsonLine(outs(), [&](JsonWriter &Json) {
    Json.attribute("count", Pair.Count);
    if (!Pair.Type.empty())
      writeAttribute(Json, "type", Pair.Type);
    if (Pair.Throw)
      Json.attributeObject("throw", [&] { writePlace(Json, *Pair.Throw); });
    writeStrings(
        Json, "through",
        map_range(reverse(Pair.Through), std::mem_fn(&Function::Name)));
    Json.attributeObject("catch", [&] { writePlace(Json, *Pair.Catch); });
    if (Pair.Timed)
      Json.attribute("nanoseconds", Pair.Nanoseconds);
    if (IsPartial)
      Json.attribute("partial", true);
  });
}

static void printAsText(const ExceptionPair &Pair) {
  TextStyle Style = Styling.style();
  auto PrintPlace = [&](StringRef Role, const Site &Where) {
    outs() << Role << Style.paint(Ink::Function, printable(Where.Owner->Name))
           << Style.paint(Ink::Faint, "  " + placeOf(Where)) << '\n';
  };
  outs() << grouped(Pair.Count) << " x "
         << Style.paint(Ink::Value, Pair.Type.empty() ? "an unknown type"
                                                      : printable(Pair.Type));
  if (Pair.Timed)
    outs() << ", " << duration(Pair.Nanoseconds) << " unwinding ("
           << duration(Pair.Nanoseconds / Pair.Timed) << " each)";
  outs() << '\n';
  if (Pair.Throw)
    PrintPlace("  thrown in ", *Pair.Throw);
  else
    outs() << "  thrown in untraced code\n";
  for (const Function *Each : reverse(Pair.Through))
    PrintPlace("  through   ", Each->Start);
  PrintPlace("  caught in ", *Pair.Catch);
}

static Expected<int> exceptions() {
  Expected<Traces> Input = openTraces(Paths);
  if (!Input)
    return Input.takeError();
  ExceptionCounts Counts = ExceptionCounts::of(*Input);
  if (!ProfilePath.empty()) {
    auto Write = [&](raw_ostream &OS) {
      format::writeExceptionProfile(
          OS, to_vector<0>(map_range(Counts.Pairs, profileOf)));
      return Error::success();
    };
    if (Error Failure = writeFile(ProfilePath, *Input, Write))
      return Failure;
  }
  for (const ExceptionPair &Pair : Counts.Pairs) {
    if (AsJson)
      printAsJson(Pair, Counts.IsPartial);
    else if (ProfilePath != "-")
      printAsText(Pair);
  }
  if (Counts.Pairs.empty())
    note("no traced function caught an exception");
  if (Counts.IsPartial)
    note("events are missing, so the counts are partial");
  return 0;
}

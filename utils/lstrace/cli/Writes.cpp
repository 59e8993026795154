// lstrace writes: who wrote this memory, under any name, from any thread.
#include "query/Writes.h"
#include "cli/Options.h"
#include "reader/Syntax.h"
#include "render/Json.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> writes();
static Command Writes("writes", "Print every store to some memory", writes);
static Operand Trace(Writes, "TRACE");
static Operand Target(Writes, "FUNCTION|0xADDRESS");
static cl::opt<std::string> PathText(cl::Positional, cl::sub(Writes),
                                     cl::desc("[PATH]"));
static StyleOptions Styling(Writes);
static JsonFlag AsJson(Writes);
static AgentTool
    ForAgents(Writes, "Use it when a member, an element or a global changed "
                      "and you do not know which code or thread changed it.");

static Expected<WatchedMemory> findMemory(const Traces &Input) {
  if (!Input.indexOf(*Input.Files.front()))
    return createStringError("a trace of format 1 has no addresses; compile "
                             "and run the program again");
  if (!PathText.empty())
    return WatchedMemory::namedBy(Input, Target, parsePath(PathText));
  uint64_t Address;
  if (StringRef Digits = StringRef(Target).trim();
      Digits.consume_front_insensitive("0x") && to_integer(Digits, Address, 16))
    return WatchedMemory::byteAt(Address);
  return createStringError(
      "give a function and a path, or an address that starts with 0x");
}

static void printAsJson(const FoundWrite &Found) {
  printJsonLine(outs(), [&](JsonWriter &Json) {
    writeEventFields(Json, Found.At);
    if (Found.Object > 1)
      Json.attribute("object", Found.Object);
    if (Found.IsUnordered)
      Json.attribute("unordered", true);
    if (Found.IsRepeat)
      Json.attribute("repeat", true);
  });
}

static void printAsText(const FoundWrite &Found, TextStyle Style) {
  const auto &[Written, Stored, Object, IsUnordered, IsRepeat] = Found;
  if (IsRepeat)
    return;
  constexpr unsigned MaxCallers = 2;
  std::string Notes = "  " + placeOf(*Written.Where);
  const Call *Above = Written.In->Parent.get();
  for (unsigned Count = 0; Above && Count < MaxCallers;
       ++Count, Above = Above->Parent.get())
    Notes += " < " + printable(Above->Callee->Name);
  outs() << Style.describe(Written, Stored, Stored.Old) << "  "
         << Style.paint(Ink::Function, printable(Written.In->Callee->Name))
         << Style.paint(Ink::Faint, Notes + ", thread " +
                                        utostr(Written.On->Id) + ", call " +
                                        utostr(Written.In->Number))
         << (IsUnordered
                 ? Style.paint(Ink::Alarm, "  (perhaps before the last one)")
                 : "")
         << '\n';
}

static Error print(const Traces &Input) {
  Expected<WatchedMemory> Watched = findMemory(Input);
  if (!Watched)
    return Watched.takeError();
  TextStyle Style = Styling.style();
  unsigned Objects = 0;
  GapPrinter Gaps(Style, AsJson);
  auto OnWrite = [&](const FoundWrite &Found) {
    Gaps.reset();
    if (std::exchange(Objects, Found.Object) != Found.Object && Objects > 1 &&
        !AsJson)
      outs() << Style.paint(Ink::Faint, "another object is there from here on")
             << '\n';
    if (AsJson)
      printAsJson(Found);
    else
      printAsText(Found, Style);
  };
  readWrites(Input, *Watched, {OnWrite, Gaps});
  if (!Objects)
    note("no store to that memory was recorded");
  return Error::success();
}

static Expected<int> writes() { return forEachTrace(Trace, !AsJson, print); }

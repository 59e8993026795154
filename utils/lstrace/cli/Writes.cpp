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
    return WatchedMemory{Address};
  return createStringError(
      "give a function and a path, or an address that starts with 0x");
}

static void printAsText(const Event &Written, const Store &Stored,
                        TextStyle Style) {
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
         << '\n';
}

static Error print(const Traces &Input) {
  Expected<WatchedMemory> Watched = findMemory(Input);
  if (!Watched)
    return Watched.takeError();
  TextStyle Style = Styling.style();
  bool HasWrites = false;
  GapPrinter Gaps(Style, AsJson);
  auto OnWrite = [&](const Event &Written, const Store &Stored) {
    HasWrites = true;
    Gaps.reset();
    if (AsJson)
      printJsonLine(outs(), Written);
    else
      printAsText(Written, Stored, Style);
  };
  readWrites(Input, *Watched, {OnWrite, Gaps});
  if (!HasWrites)
    note("no store to that memory was recorded");
  return Error::success();
}

static Expected<int> writes() { return forEachTrace(Trace, !AsJson, print); }

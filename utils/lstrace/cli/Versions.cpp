// lstrace versions: each dormant function's code versions.
#include "cli/Command.h"
#include "control/CodeVersions.h"
#include "control/FindTrace.h"
#include "render/Json.h"
#include "render/Text.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> versions();
static Command Versions("versions", "List each function's code versions",
                        versions);
static cl::opt<std::string> Target(cl::Positional, cl::Required,
                                   cl::sub(Versions), cl::desc("PID|TRACE"));
static JsonFlag AsJson(Versions);
static AgentTool ForAgents(Versions,
                           "Use it to see which functions of a "
                           "--lstrace-dormant build are being traced.");

static void printJson(const FunctionVersions &Function) {
  for (uint64_t Version = 0; Version <= Function.Newest; ++Version)
    printJsonLine(outs(), [&](JsonWriter &Json) {
      writeAttribute(Json, "function", Function.Name);
      Json.attribute("version", Version);
      Json.attribute("state", Function.stateOf(Version));
      writeAttribute(Json, "symbol", Function.LinkageName);
    });
}

static void printText(const FunctionVersions &Function) {
  outs() << printable(Function.Name);
  if (Function.LinkageName != Function.Name)
    outs() << " (" << printable(Function.LinkageName) << ')';
  outs() << ": 0 active";
  if (Function.Newest == 2)
    outs() << ", 1 retired";
  if (Function.Newest > 2)
    outs() << ", 1-" << Function.Newest - 1 << " retired";
  if (Function.Newest)
    outs() << ", " << Function.Newest << ' '
           << Function.stateOf(Function.Newest);
  outs() << '\n';
}

static Expected<int> versions() {
  Expected<std::string> Trace = findTrace(Target);
  if (!Trace)
    return errorAbout(Target, Trace.takeError());
  Expected<std::vector<FunctionVersions>> Functions = readVersions(*Trace);
  if (!Functions)
    return errorAbout(Target, Functions.takeError());

  // With --json, standard output has only versions.
  if (Functions->empty())
    (AsJson ? errs() : outs())
        << printable(Target) << ": " << NotSwitchable << '\n';
  else if (!AsJson)
    outs() << printable(Target) << ": " << Functions->size() << " switchable, "
           << count_if(*Functions, std::mem_fn(&FunctionVersions::IsOn))
           << " on\n";
  for_each(*Functions, AsJson ? printJson : printText);
  return 0;
}

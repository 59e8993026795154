// lstrace stats: events by function, and losses.
#include "cli/Options.h"
#include "render/Statistics.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> stats();
static Command Stats("stats", "Count the events by function, and the losses",
                     stats);
static Operand Trace(Stats, "TRACE");
static cl::opt<unsigned> Top("top", cl::sub(Stats), cl::init(15),
                             cl::value_desc("N"),
                             cl::desc("List this many functions and sites"));
static JsonFlag AsJson(Stats);
static AgentTool ForAgents(Stats, "Use it to learn which functions a trace "
                                  "has, and whether events are missing.");

static Error print(const Traces &Input) {
  Statistics Counts(Input);
  if (AsJson)
    Counts.printJson(outs(), Top);
  else
    Counts.printText(outs(), Top);
  return Error::success();
}

static Expected<int> stats() { return forEachTrace(Trace, !AsJson, print); }

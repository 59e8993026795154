// lstrace why-not: the conditions that kept a line from running.
#include "cli/Options.h"
#include "explain/Report.h"
#include "query/Why.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> whyNot();
static Command WhyNot("why-not",
                      "Find the conditions that kept a line from running",
                      whyNot);
static Operand Trace(WhyNot, "TRACE");
static Operand Place(WhyNot, "FILE:LINE");
static cl::opt<uint64_t>
    CallNumber("call", cl::sub(WhyNot), cl::value_desc("N"),
               cl::desc("Look only in this call and its callees"));
static cl::opt<unsigned> Steps("steps", cl::sub(WhyNot), cl::init(40),
                               cl::value_desc("N"),
                               cl::desc("Give at most N steps"));
static StyleOptions Styling(WhyNot);
static JsonFlag AsJson(WhyNot);
static AgentTool
    ForAgents(WhyNot, "Use it when a line should have run and did not. The "
                      "program must be built with --lstrace-flow.");

/// Returns whether the line ran.
static Expected<bool> print(const Traces &Input, StringRef File,
                            uint32_t Line) {
  if (Error Failure = checkHasFlow(Input))
    return Failure;
  Execution Run(Input, Execution::Values::None);
  Expected<ActId> Call =
      CallNumber.getNumOccurrences() ? Run.findCall(CallNumber) : NoAct;
  if (!Call)
    return Call.takeError();
  Dependences Graph(Run);
  Expected<Obstacles> Found = findObstacles(Graph, File, Line, *Call);
  if (!Found)
    return Found.takeError();
  if (Found->Ran != NoAct) {
    Run.visit(Found->Ran, [&](ActId, const Event &Step) {
      note(Place + " did run, in call " + Twine(Step.In->Number) + " of " +
           Step.In->Callee->Name + "; see lstrace stack " + Trace + " --at " +
           spell(Step.id()));
    });
    return true;
  }
  if (Found->Steps.empty())
    note("no recorded condition kept the line from running: no traced code "
         "that ran "
         "leads to it");
  else if (AsJson)
    printFindingsAsJson(outs(), {&Run, nullptr},
                        ArrayRef(Found->Steps).take_front(Steps));
  else
    printObstacles(outs(), Run, *Found, Steps, Styling.style());
  if (Run.HasGaps)
    note("events are missing, and the line may have run among them; record "
         "with mode=all");
  return false;
}

static Expected<int> whyNot() {
  auto [File, Number] = StringRef(Place).trim().rsplit(':');
  uint32_t Line = 0;
  if (!to_integer(Number, Line, 10) || !Line)
    return createStringError("give the line as FILE:LINE");
  bool HasRun = false;
  Expected<int> Status = forEachTrace(Trace, !AsJson, [&](const Traces &Input) {
    Expected<bool> Ran = print(Input, File, Line);
    HasRun |= Ran && *Ran;
    return Ran.takeError();
  });
  return Status && HasRun ? 1 : std::move(Status);
}

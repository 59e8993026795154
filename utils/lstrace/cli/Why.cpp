// lstrace why: where a value came from.
#include "cli/Options.h"
#include "query/Questions.h"
#include "reader/Syntax.h"
#include "render/Causes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> why();
static Command Why("why", "Follow a value back to where it came from", why);
static Operand Trace(Why, "TRACE");
static cl::opt<std::string> Place(cl::Positional, cl::sub(Why),
                                  cl::desc("FUNCTION|FILE:LINE"));
static cl::opt<std::string> PathText(cl::Positional, cl::sub(Why),
                                     cl::desc("[PATH]"));
static cl::opt<uint64_t> CallNumber("call", cl::sub(Why), cl::value_desc("N"),
                                    cl::desc("Start in this call"));
static cl::opt<std::string>
    At("at", cl::sub(Why), cl::value_desc("ID"),
       cl::desc("Start at this event, or at the last such step before it"));
static cl::opt<unsigned> Steps("steps", cl::sub(Why),
                               cl::init(WhyOptions().MaxSteps),
                               cl::value_desc("N"),
                               cl::desc("Stop after N steps"));
static cl::opt<bool> WithAddresses(
    "addresses", cl::sub(Why),
    cl::desc("Also follow the pointers and indices that located values"));
static cl::opt<bool>
    WithConditions("conditions", cl::sub(Why),
                   cl::desc("Also follow the tests that chose the path"));
static StyleOptions Styling(Why);
static JsonFlag AsJson(Why);
static AgentTool
    ForAgents(Why, "Use it when you know of a wrong value: give `function` and "
                   "`path`, or `file` and `line`, or `at`. The program must be "
                   "built with --lstrace-flow.");

static Expected<StepFilter> parseFilter() {
  StepFilter Wanted;
  if (CallNumber.getNumOccurrences())
    Wanted.Call = CallNumber;
  if (At.getNumOccurrences())
    if (Error Failure = parseAt(At).moveInto(Wanted.At))
      return Failure;
  auto [File, Line] = StringRef(Place).trim().rsplit(':');
  if (!PathText.empty()) {
    Wanted.FunctionGlob = Place;
    Wanted.Steps = parsePath(PathText);
  } else if (to_integer(Line, Wanted.Line, 10) && Wanted.Line) {
    Wanted.File = File;
  } else if (!Place.empty() || !Wanted.At) {
    return createStringError(
        "give a function and a path, FILE:LINE, or --at ID");
  }
  return Wanted;
}

static Error print(const Traces &Input, const StepFilter &Wanted) {
  if (Error Failure = checkHasFlow(Input))
    return Failure;
  Expected<Question> Asked = findQuestion(Input, Wanted);
  if (!Asked)
    return Asked.takeError();
  WhyOptions Options = {WithAddresses, WithConditions, Steps};
  Answer Found =
      AsJson ? printCausesAsJson(outs(), Input, *Asked, Options)
             : printCauses(outs(), Input, *Asked, Options, Styling.style());
  if (Found.IsCut)
    note("more steps lie behind these; raise --steps");
  if (Input.Files.front()->header().Mode == format::Mode::Ring &&
      any_of(Found.Causes,
             [](const Cause &Each) { return Each.Rest.Kind == Origin::Lost; }))
    note("to keep the lost steps, run again with LSTRACE_OPTIONS=mode=all");
  return Error::success();
}

static Expected<int> why() {
  Expected<StepFilter> Wanted = parseFilter();
  if (!Wanted)
    return Wanted.takeError();
  return forEachTrace(Trace, !AsJson, [&](const Traces &Input) {
    return print(Input, *Wanted);
  });
}

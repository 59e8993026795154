// lstrace stack: what the process was doing when its trace ended.
#include "render/Stack.h"
#include "cli/Options.h"
#include "query/Seeking.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> stack();
static Command Stack("stack",
                     "Print the calls that were open at the end, with values",
                     stack);
static Operand Trace(Stack, "TRACE");
static cl::opt<unsigned>
    Recent("recent", cl::sub(Stack), cl::init(16), cl::value_desc("N"),
           cl::desc("Also the last N calls that ended on each thread"));
static cl::opt<uint64_t>
    CallNumber("call", cl::sub(Stack), cl::value_desc("N"),
               cl::desc("That call at its last event, with its callers"));
static cl::opt<std::string> At("at", cl::sub(Stack), cl::value_desc("ID"),
                               cl::desc("As things stood at that event"));
static StyleOptions Styling(Stack);
static JsonFlag AsJson(Stack);
static AgentTool
    ForAgents(Stack, "Use it after a crash, a hang or a kill, or with `call` "
                     "or `at` to see the variables at an earlier moment.");

static Expected<FinalState> findState(const Traces &Input) {
  if (CallNumber.getNumOccurrences() && At.getNumOccurrences())
    return createStringError("give --call or --at, not both");
  if (CallNumber.getNumOccurrences()) {
    Expected<EventId> Last = lastEventOf(Input, CallNumber);
    if (!Last)
      return Last.takeError();
    FinalState State = FinalState::of(Input, 0, *Last);
    State.keepStackOf(CallNumber);
    return State;
  }
  if (!At.getNumOccurrences())
    return FinalState::of(Input, Recent);
  Expected<EventId> Id = parseAt(At);
  if (!Id)
    return Id.takeError();
  if (Error Failure = checkEvent(Input, *Id))
    return Failure;
  return FinalState::of(Input, Recent, *Id);
}

static Error print(const Traces &Input) {
  Expected<FinalState> State = findState(Input);
  if (!State)
    return State.takeError();
  bool IsAtEnd = !CallNumber.getNumOccurrences() && !At.getNumOccurrences();
  std::string Ending =
      IsAtEnd ? describeEnding(*Input.Files.front(), *State) : "";
  if (AsJson)
    printFinalStateAsJson(outs(), *State, Ending);
  else
    printFinalState(outs(), *State, Styling.style(), Ending);
  return Error::success();
}

static Expected<int> stack() { return forEachTrace(Trace, !AsJson, print); }

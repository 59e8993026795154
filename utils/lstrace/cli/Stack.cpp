// lstrace stack: what the process was doing when its trace ended.
#include "render/Stack.h"
#include "cli/Options.h"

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
static StyleOptions Styling(Stack);
static JsonFlag AsJson(Stack);

static Expected<int> stack() {
  Expected<Traces> Input = openTraces({Trace});
  if (!Input)
    return Input.takeError();
  FinalState State = FinalState::of(*Input, Recent);
  if (AsJson)
    printFinalStateAsJson(outs(), State);
  else
    printFinalState(outs(), State, Styling.style());
  return 0;
}

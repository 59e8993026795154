// lstrace show: the call tree with values.
#include "cli/Options.h"
#include "control/FindTrace.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> show();
static Command Show("show", "Print the call tree with its values", show);
static TracePaths Paths(Show);
static ShowOptions Showing(Show);
static cl::opt<bool>
    Follows("follow", cl::sub(Show),
            cl::desc("Print a running process's events, until it ends"));
static AgentTool
    ForAgents(Show,
              "Use it to see what some calls did. A whole trace is long, so "
              "narrow it with `function`, `where`, `call`, `last` or `depth`.",
              {&Follows});

static Expected<int> follow(const Filters &Wanted) {
  Expected<std::string> Path = findTrace(Paths.front());
  if (!Path)
    return errorAbout(Paths.front(), Path.takeError());
  Expected<Traces> Input = openTraces(*Path);
  if (!Input)
    return Input.takeError();
  if (Paths.size() > 1 || Input->Files.size() > 1)
    return createStringError("--follow takes one trace, or a process id");
  Input->OnProgress = [](double) {};
  if (Error Failure = Showing.follow(*Input, Wanted))
    return Failure;
  return 0;
}

static Expected<int> show() {
  Expected<Filters> Wanted = Showing.Filtering.parse();
  if (!Wanted)
    return Wanted.takeError();
  if (Follows)
    return follow(*Wanted);
  Expected<Traces> Input = openTraces(Paths);
  if (!Input)
    return Input.takeError();
  if (Error Failure = Showing.show(*Input, std::move(*Wanted)))
    return Failure;
  return 0;
}

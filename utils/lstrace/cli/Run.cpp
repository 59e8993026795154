// lstrace run: runs a program, then shows its trace.
#include "cli/Launch.h"
#include "cli/Options.h"

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>

using namespace llvm;
using namespace lstrace;

static Expected<int> run();
static Command RunCommand("run", "Run a program, then show its trace", run,
                          Command::TakesProgram);
static cl::opt<std::string>
    Keep("keep", cl::sub(RunCommand), cl::value_desc("FOLDER"),
         cl::desc("Keep the traces, in a new folder within this one"));
static ShowOptions Showing(RunCommand);

static int exitAs(int WaitStatus) {
  if (!WIFSIGNALED(WaitStatus))
    return WEXITSTATUS(WaitStatus);
  int Signal = WTERMSIG(WaitStatus);
  note(Twine(RunCommand.Program[0]) +
       " ended by a signal: " + strsignal(Signal));
  // A core dump of this process would replace the program's.
  rlimit NoCore = {};
  setrlimit(RLIMIT_CORE, &NoCore);
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
  return 128 + Signal;
}

static Expected<int> run() {
  if (!RunCommand.Program || !RunCommand.Program[0])
    return createStringError("name the program: lstrace run -- PROGRAM...");
  Expected<Filters> Wanted = Showing.Filtering.parse();
  if (!Wanted)
    return Wanted.takeError();
  int Status = 0;
  auto Show = [&](Expected<Traces> Input, int WaitStatus) {
    Status = WaitStatus;
    if (Error Failure = Input ? Showing.show(*Input, std::move(*Wanted))
                              : Input.takeError())
      note(toString(std::move(Failure)));
  };
  if (Error Failure = launch({RunCommand.Program, Keep}, Show))
    return Failure;
  return exitAs(Status);
}

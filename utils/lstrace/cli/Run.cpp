// lstrace run: runs a program, then shows its trace.
#include "cli/Options.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace lstrace;

static Expected<int> run();
static Command RunCommand("run", "Run a program, then show its trace", run,
                          Command::TakesProgram);
static cl::opt<std::string>
    Keep("keep", cl::sub(RunCommand), cl::value_desc("FOLDER"),
         cl::desc("Keep the traces, in a new folder within this one"));
static ShowOptions Showing(RunCommand);

/// Returns the program's wait status.
static Expected<int> runInto(StringRef Folder) {
  std::string Options = StringRef(std::getenv("LSTRACE_OPTIONS")).str();
  Options += Options.empty() || Options.back() == ':' ? "" : ":";
  Options += "keep=always:output=\"" + Folder.str() + "/%e.%p.lstrace\"";
  setenv("LSTRACE_OPTIONS", Options.c_str(), /*overwrite=*/1);

  pid_t Child;
  char **Program = RunCommand.Program;
  if (int Failure =
          posix_spawnp(&Child, Program[0], nullptr, nullptr, Program, environ))
    return createFileError(Program[0],
                           std::error_code(Failure, std::generic_category()));
  // Ctrl-C stops the program, and the trace then shows where it was.
  sighandler_t OnInterrupt = std::signal(SIGINT, SIG_IGN);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  std::signal(SIGINT, OnInterrupt);
  return Status;
}

static std::string TraceFolder;
static std::vector<std::string> WrittenTraces;

static void removeTraces() {
  for (const std::string &Path : WrittenTraces)
    unlink(Path.c_str());
  rmdir(TraceFolder.c_str());
}

/// A closed pipe or an interrupt leaves nothing behind.
static void removeTracesOnSignal() {
  auto Remove = [](int Signal) {
    removeTraces();
    std::signal(Signal, SIG_DFL);
    std::raise(Signal);
  };
  for (int Signal : {SIGPIPE, SIGINT, SIGTERM, SIGHUP})
    if (std::signal(Signal, Remove) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
}

/// Traces that cannot be read are kept.
static Error showTracesIn(StringRef Folder, Filters Wanted) {
  TraceFolder = Folder;
  std::error_code Failure;
  for (sys::fs::directory_iterator Each(Folder, Failure), End;
       Each != End && !Failure; Each.increment(Failure))
    WrittenTraces.push_back(Each->path());
  if (WrittenTraces.empty())
    return createFileError(
        RunCommand.Program[0],
        createStringError("it wrote no trace: no traced function ran"));
  sort(WrittenTraces);
  Expected<Traces> Input = openTraces(WrittenTraces);
  if (!Input)
    return Input.takeError();
  if (Keep.empty())
    removeTracesOnSignal();
  Error Shown = Showing.show(*Input, std::move(Wanted));
  if (Keep.empty())
    removeTraces();
  return Shown;
}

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
  SmallString<128> Prefix("lstrace"), Folder;
  if (!Keep.empty()) {
    Prefix = Keep + "/lstrace";
    std::ignore = sys::fs::make_absolute(Prefix);
  }
  if (std::error_code Failure = sys::fs::createUniqueDirectory(Prefix, Folder))
    return createFileError(Prefix, Failure);

  Expected<int> Status = runInto(Folder);
  if (Status)
    if (Error Failure = showTracesIn(Folder, std::move(*Wanted)))
      note(toString(std::move(Failure)));
  // This removes only an empty folder.
  if (sys::fs::remove(Folder))
    note("the traces are in " + Folder);
  if (!Status)
    return Status;
  return exitAs(*Status);
}

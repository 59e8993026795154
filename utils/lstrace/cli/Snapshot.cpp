// lstrace snapshot: copies a running process's ring.
#include "control/Snapshot.h"
#include "cli/Command.h"
#include "control/FindTrace.h"

#include "llvm/Support/FileSystem.h"

#include <sys/stat.h>

using namespace llvm;
using namespace lstrace;

static Expected<int> snapshot();
static Command Snapshot("snapshot", "Copy a running process's ring", snapshot);
static cl::opt<std::string> Target(cl::Positional, cl::Required,
                                   cl::sub(Snapshot), cl::desc("PID"));
static cl::opt<std::string> Output("o", cl::Required, cl::sub(Snapshot),
                                   cl::value_desc("FILE"),
                                   cl::desc("Where to write the copy"));

static Expected<int> snapshot() {
  Expected<std::string> Trace = findTrace(Target);
  if (!Trace)
    return errorAbout(Target, Trace.takeError());
  if (sys::fs::equivalent(*Trace, Output))
    return createFileError(Output,
                           createStringError("that is the trace itself"));
  // The copy is as private as the trace.
  umask(S_IRWXG | S_IRWXO);
  if (Error Failure = writeToOutput(Output, [&](raw_ostream &OS) {
        Error Unread = writeSnapshot(*Trace, OS);
        return Unread ? errorAbout(Target, std::move(Unread))
                      : Error::success();
      }))
    return Failure;
  return 0;
}

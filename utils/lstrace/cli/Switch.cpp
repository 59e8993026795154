// lstrace on, lstrace off: switch dormant functions in a running process.
#include "cli/Command.h"
#include "control/CodeVersions.h"
#include "control/FindTrace.h"

using namespace llvm;
using namespace lstrace;

template <bool TurnsOn> static Expected<int> request();
static Command On("on", "Start tracing dormant functions", request<true>);
static Command Off("off", "Stop tracing dormant functions", request<false>);
static cl::opt<std::string> Target(cl::Positional, cl::Required, cl::sub(On),
                                   cl::sub(Off), cl::desc("PID"));
static cl::opt<std::string> Glob(cl::Positional, cl::Required, cl::sub(On),
                                 cl::sub(Off), cl::desc("GLOB"));

template <bool TurnsOn> static Expected<int> request() {
  Expected<std::string> Trace = findTrace(Target);
  if (Error Failure =
          Trace ? switchFunctions(*Trace, Glob, TurnsOn) : Trace.takeError())
    return errorAbout(Target, std::move(Failure));
  return 0;
}

// lstrace select: a list that leaves the costliest functions out of the trace.
#include "cli/Options.h"
#include "select/HotList.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> selectHot();
static Command Select("select",
                      "Write a list that leaves out the costliest functions",
                      selectHot);
static TracePaths Paths(Select);
static cl::opt<std::string> OutputPath("o", cl::sub(Select), cl::Required,
                                       cl::value_desc("FILE"),
                                       cl::desc("The list to write"));
static cl::opt<unsigned>
    KeptPercent("keep", cl::sub(Select), cl::init(56), cl::value_desc("N"),
                cl::desc("Keep at least N percent of the functions traced"));
static JsonFlag AsJson(Select);

static Expected<int> selectHot() {
  if (KeptPercent > 100)
    return createStringError("--keep takes a percentage, from 0 to 100");
  Expected<Traces> Input = openTraces(Paths);
  if (!Input)
    return Input.takeError();
  RecordingCosts Costs = RecordingCosts::of(*Input);
  if (Costs.Functions.empty())
    return createFileError(Paths.front(),
                           createStringError("the trace holds no call"));
  HotList Chosen(std::move(Costs.Functions), KeptPercent);
  if (Error Failure = writeFile(OutputPath, *Input, [&](raw_ostream &OS) {
        Chosen.write(OS);
        return Error::success();
      }))
    return Failure;
  // With `-o -`, the list is the output.
  if (OutputPath != "-" && AsJson)
    Chosen.printJson(outs(), Costs.IsPartial);
  else if (OutputPath != "-")
    Chosen.printText(outs());
  if (Costs.IsPartial)
    note("events are missing, so code that was costly only then stays traced; "
         "record a short run with mode=all, or give a trace of the new build "
         "as well");
  return 0;
}

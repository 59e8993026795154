// lstrace show: the call tree with values.
#include "cli/Command.h"
#include "reader/Reader.h"
#include "render/Json.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> show();
static Command Show("show", "Print the call tree with its values", show);
static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore, cl::sub(Show),
                                   cl::desc("TRACE..."));
static JsonFlag AsJson(Show);

static Expected<int> show() {
  Expected<TraceFiles> Files = openTraces(Paths);
  if (!Files)
    return Files.takeError();
  Reader Events(*Files);
  while (const Event *Next = Events.next())
    if (Next->Kind != EventKind::Forget)
      printJsonLine(
          outs(), [&](json::OStream &Json) { writeEventFields(Json, *Next); });
  return 0;
}

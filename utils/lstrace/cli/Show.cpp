// lstrace show: the call tree with values.
#include "cli/Options.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> show();
static Command Show("show", "Print the call tree with its values", show);
static TracePaths Paths(Show);
static ShowOptions Showing(Show);

static Expected<int> show() {
  Expected<Filters> Wanted = Showing.Filtering.parse();
  if (!Wanted)
    return Wanted.takeError();
  Expected<Traces> Input = openTraces(Paths);
  if (!Input)
    return Input.takeError();
  if (Error Failure = Showing.show(*Input, std::move(*Wanted)))
    return Failure;
  return 0;
}

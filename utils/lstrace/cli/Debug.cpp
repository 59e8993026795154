// lstrace debug: a trace in an editor's debugger.
#include "cli/Command.h"
#include "debug/Session.h"

#include <iostream>

using namespace llvm;
using namespace lstrace;

static Expected<int> debug() {
  Channel Client(std::cin, outs());
  Session(Client).serve();
  return 0;
}

static Command
    Debug("debug",
          "Serve the Debug Adapter Protocol on standard input and output",
          debug);

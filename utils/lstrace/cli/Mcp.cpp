// lstrace mcp: the commands that only read traces, as tools for a coding agent.
#include "cli/Command.h"
#include "mcp/Server.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> serveAgent() {
  std::vector<mcp::Tool> Tools;
  for (cl::SubCommand *Registered : cl::getRegisteredSubcommands()) {
    // LLVM's own entry, for options outside any command, has no name.
    if (Registered->getName().empty())
      continue;
    const auto *Each = static_cast<const Command *>(Registered);
    if (const AgentTool *Offer = Each->AsTool)
      Tools.emplace_back(*Each, Offer->WhenToUse, Offer->Withheld,
                         [Each] { return Each->runAndReport(); });
  }
  std::ranges::sort(Tools, {}, &mcp::Tool::name);
  mcp::serve(Tools);
  return 0;
}

static Command
    Mcp("mcp", "Serve the Model Context Protocol on standard input and output",
        serveAgent);

// A Model Context Protocol server on standard input and output.
//
// It speaks both kinds of the protocol. From revision 2026-07-28, each request
// names its revision in `_meta`, and there is no handshake. Earlier revisions
// start with `initialize`. The server remembers nothing from a handshake, since
// its answers are the same under all of those.
#ifndef LSTRACE_MCP_SERVER_H
#define LSTRACE_MCP_SERVER_H

#include "mcp/Tool.h"

namespace lstrace::mcp {

/// Until the input has ended, and the calls in it are answered.
void serve(llvm::ArrayRef<Tool> Tools);

} // namespace lstrace::mcp

#endif

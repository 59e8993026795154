// The traces that stay open and indexed between a coding agent's calls.
#ifndef LSTRACE_MCP_KEPTTRACES_H
#define LSTRACE_MCP_KEPTTRACES_H

#include "reader/Reader.h"

namespace lstrace::mcp {

/// Opens and indexes these traces, unless they are kept already and their files
/// are unchanged. It keeps no trace whose process still runs, and reports no
/// failure: the command will meet the same one.
void keepTraces(llvm::ArrayRef<std::string> Paths);

/// Hands over the traces that keepTraces() has just opened or checked, and
/// otherwise opens them. A command runs in a forked process, so the worker
/// still has its own copy afterwards.
llvm::Expected<Traces> takeOrOpenTraces(llvm::ArrayRef<std::string> Paths);

/// Ends a call. Its traces must be checked again before they are handed over.
void distrustKeptTraces();

} // namespace lstrace::mcp

#endif

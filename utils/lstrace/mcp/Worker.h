// The process that answers calls of tools, one at a time.
//
// The server starts a worker, which keeps the traces open. For each call the
// worker forks again. That child inherits the open traces, sets the command's
// options and runs it, with its output going to a socket. The worker reads one
// page from there, and then kills the child if it has more to say. So:
//
//   - no call leaves state behind for the next;
//   - the first page of an endless answer comes at once;
//   - the server cancels any call, even in the middle of indexing, by killing
//     the worker, and survives if a damaged trace makes either process crash.
#ifndef LSTRACE_MCP_WORKER_H
#define LSTRACE_MCP_WORKER_H

#include "mcp/Connection.h"
#include "mcp/Tool.h"

#include <sys/types.h>

namespace lstrace::mcp {

class Worker {
public:
  static llvm::Expected<std::unique_ptr<Worker>>
  start(llvm::ArrayRef<Tool> Tools);
  Worker(const Worker &) = delete;
  /// Kills the worker, and the command that it runs.
  ~Worker();

  /// The result will come as one line on `Link`.
  void call(size_t ToolIndex, llvm::json::Object Arguments) const;

  Connection Link;

private:
  Worker(pid_t Process, int Socket)
      : Link(Socket, Socket), Process(Process), Socket(Socket) {}

  pid_t Process;
  int Socket;
};

/// The result of a call that has failed.
llvm::json::Object failedResult(const llvm::Twine &Cause);

} // namespace lstrace::mcp

#endif

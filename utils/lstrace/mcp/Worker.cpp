#include "mcp/Worker.h"

#include "mcp/KeptTraces.h"
#include "mcp/Pages.h"
#include "render/Text.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace lstrace::mcp {
namespace {

struct Child {
  pid_t Process;
  /// The parent's end of the child's standard input and output.
  int Socket;
};

/// The child has a standard input and output of its own, so it cannot
/// disturb the protocol. It is killed when its parent ends.
Expected<Child> startChild(function_ref<int()> Main) {
  std::array<int, 2> Ends;
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, Ends.data()) != 0)
    return errorCodeToError(errnoAsErrorCode());
  pid_t Parent = getpid(), Process = fork();
  if (Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(Ends[1], STDIN_FILENO);
    dup2(Ends[1], STDOUT_FILENO);
    for_each(Ends, close);
    _exit(getppid() == Parent ? Main() : FailureStatus);
  }
  std::error_code Failure = errnoAsErrorCode();
  close(Ends[1]);
  if (Process > 0)
    return Child{Process, Ends[0]};
  close(Ends[0]);
  return errorCodeToError(Failure);
}

/// Gives the status as waitpid does.
int awaitChild(Child Ended) {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  close(Ended.Socket);
  return Status;
}

json::Object resultOf(StringRef Text, bool IsError) {
  json::Object Content{
      {"type", "text"},
      {"text", json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text)}};
  return json::Object{{"content", json::Array{std::move(Content)}},
                      {"isError", IsError}};
}

Expected<json::Object> answer(const Tool &Called,
                              const json::Object &Arguments) {
  Expected<Invocation> Call = Called.bind(Arguments);
  if (!Call)
    return Call.takeError();
  distrustKeptTraces();
  for_each(Call->TracePaths, keepTraces);
  Expected<Child> Command = startChild([&] {
    // A command's notes and errors belong in the answer.
    dup2(STDOUT_FILENO, STDERR_FILENO);
    // LLVM's pool of threads, which built the index, does not survive a fork.
    parallel::strategy = hardware_concurrency(1);
    return Called.run(*Call);
  });
  if (!Command)
    return Command.takeError();
  // An argument that names standard input then reads nothing, and cannot hang.
  shutdown(Command->Socket, SHUT_WR);

  Page Read = readPage(Command->Socket, Call->Page);
  if (!Read.IsLast) {
    kill(Command->Process, SIGKILL);
    awaitChild(*Command);
    if (Read.Text.back() != '\n')
      Read.Text += '\n';
    Read.Text += formatv("[More follows. For the rest, call {0} again with the "
                         "same arguments and \"page\": {1}; or ask a narrower "
                         "question.]",
                         Called.name(), Read.Number + 1);
    return resultOf(Read.Text, /*IsError=*/false);
  }

  int Status = awaitChild(*Command);
  if (WIFSIGNALED(Status))
    return createStringError(Called.name() + " was ended by a signal: " +
                             strsignal(WTERMSIG(Status)));
  bool HasFailed = WEXITSTATUS(Status) == FailureStatus;
  if (Read.Number < Call->Page && !HasFailed)
    return createStringError("the answer has only " +
                             counted(Read.Number, "page"));
  return resultOf(Read.Text.empty() ? "Nothing was found." : Read.Text,
                  HasFailed);
}

int serveCalls(ArrayRef<Tool> Tools) {
  Connection Server(STDIN_FILENO, STDOUT_FILENO);
  for (; !Server.hasEnded(); Server.receive())
    if (std::optional<std::string> Line = Server.takeLine()) {
      json::Value Message = cantFail(json::parse(*Line));
      const json::Object &Call = *Message.getAsObject();
      Expected<json::Object> Result =
          answer(Tools[*Call.getInteger("tool")], *Call.getObject("arguments"));
      Server.send(Result ? std::move(*Result)
                         : failedResult(toString(Result.takeError())));
    }
  return 0;
}

} // namespace

json::Object failedResult(const Twine &Cause) {
  std::string Line = "lstrace: " + printable(Cause.str());
  return resultOf(StringRef(Line).take_front(MaxPageSize), /*IsError=*/true);
}

Expected<std::unique_ptr<Worker>> Worker::start(ArrayRef<Tool> Tools) {
  Expected<Child> Started = startChild([&] { return serveCalls(Tools); });
  if (!Started)
    return Started.takeError();
  return std::unique_ptr<Worker>(new Worker(Started->Process, Started->Socket));
}

Worker::~Worker() {
  kill(Process, SIGKILL);
  awaitChild({Process, Socket});
}

void Worker::call(size_t ToolIndex, json::Object Arguments) const {
  Link.send(
      json::Object{{"tool", ToolIndex}, {"arguments", std::move(Arguments)}});
}

} // namespace lstrace::mcp

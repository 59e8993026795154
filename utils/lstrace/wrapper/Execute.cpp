#include "wrapper/Execute.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace lstrace {

static Error shortenIfNeeded(Arguments &Command) {
  if (sys::commandLineFitsWithinSystemLimits(Command.front(),
                                             to_vector_of<StringRef>(Command)))
    return Error::success();
  // The command inherits this file, and nobody has to remove it.
  int Descriptor = memfd_create("arguments", 0);
  if (Descriptor < 0)
    return createFileError("a response file", errnoAsErrorCode());
  raw_fd_ostream File(Descriptor, /*shouldClose=*/false);
  for (const std::string &Argument : drop_begin(Command)) {
    sys::printArg(File, Argument, /*Quote=*/true);
    File << '\n';
  }
  Command = {Command.front(), "@/proc/self/fd/" + std::to_string(Descriptor)};
  return Error::success();
}

static Error cannotRun(StringRef Program, StringRef Cause) {
  return createStringError("cannot run " + Program + ": " + Cause);
}

Error replaceProcess(Arguments Command) {
  if (Error Failure = shortenIfNeeded(Command))
    return Failure;
  std::vector<char *> Argv;
  for (std::string &Argument : Command)
    Argv.push_back(Argument.data());
  Argv.push_back(nullptr);
  execv(Argv.front(), Argv.data());
  return cannotRun(Command.front(), sys::StrError());
}

Expected<int> runAndWait(Arguments Command,
                         ArrayRef<std::optional<StringRef>> Redirects) {
  if (Error Failure = shortenIfNeeded(Command))
    return Failure;
  std::string Cause;
  int Status = sys::ExecuteAndWait(
      Command.front(), to_vector_of<StringRef>(Command), std::nullopt,
      Redirects, /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Cause);
  if (Status < 0)
    return cannotRun(Command.front(), Cause);
  return Status;
}

} // namespace lstrace

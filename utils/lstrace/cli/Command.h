// What a command's file needs. It defines a static Command, and gives each of
// its options `llvm::cl::sub(ThatCommand)`.
#ifndef LSTRACE_CLI_COMMAND_H
#define LSTRACE_CLI_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace lstrace {

class Command : public llvm::cl::SubCommand {
public:
  /// Returns the exit status. An error is printed as one line, and exits 2.
  using Action = llvm::Expected<int> (*)();

  enum AfterDashes : uint8_t { TakesOperands, TakesProgram };

  Command(llvm::StringRef Name, llvm::StringRef Description, Action Run,
          AfterDashes Takes = TakesOperands)
      : SubCommand(Name, Description), Run(Run), Takes(Takes) {}

  const Action Run;
  const AfterDashes Takes;
  /// With TakesProgram: the words after `--`, untouched and ended by null.
  char **Program = nullptr;
};

/// The `--json` flag, which every command that prints has.
struct JsonFlag : llvm::cl::opt<bool> {
  explicit JsonFlag(Command &Owner)
      : opt("json", llvm::cl::sub(Owner),
            llvm::cl::desc("Print JSON, one object a line")) {}
};

} // namespace lstrace

#endif

// What a command's file needs. It defines a static Command, and gives each of
// its options `llvm::cl::sub(ThatCommand)`.
#ifndef LSTRACE_CLI_COMMAND_H
#define LSTRACE_CLI_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace lstrace {

struct AgentTool;

class Command : public llvm::cl::SubCommand {
public:
  /// Returns the exit status. An error is printed as one line, and exits 2.
  using Action = llvm::Expected<int> (*)();

  enum AfterDashes : uint8_t { TakesOperands, TakesProgram };

  Command(llvm::StringRef Name, llvm::StringRef Description, Action Run,
          AfterDashes Takes = TakesOperands)
      : SubCommand(Name, Description), Run(Run), Takes(Takes) {}

  /// Runs the action, prints any error, and gives the exit status.
  int runAndReport() const;

  const Action Run;
  const AfterDashes Takes;
  /// With TakesProgram: the words after `--`, untouched and ended by null.
  char **Program = nullptr;
  /// Null unless `lstrace mcp` offers this command.
  const AgentTool *AsTool = nullptr;
};

/// A static one of these declares that a command only reads traces, so that
/// `lstrace mcp` offers it to coding agents. The tool has the command's
/// operands and options, but never `-o`, nor a program after `--`.
struct AgentTool {
  /// `WhenToUse` follows the command's description. `Withheld` are the options
  /// that write a file, concern a program to run, or wait for a process.
  AgentTool(Command &Owner, llvm::StringRef WhenToUse,
            std::initializer_list<const llvm::cl::Option *> Withheld = {})
      : WhenToUse(WhenToUse), Withheld(Withheld) {
    Owner.AsTool = this;
  }

  llvm::StringRef WhenToUse;
  std::vector<const llvm::cl::Option *> Withheld;
};

/// The `--json` flag, which every command that prints has.
struct JsonFlag : llvm::cl::opt<bool> {
  explicit JsonFlag(Command &Owner)
      : opt("json", llvm::cl::sub(Owner),
            llvm::cl::desc("Print JSON, one object a line")) {}
};

} // namespace lstrace

#endif

// A command, as a tool for a coding agent. The tool's arguments and schema are
// made from the command's own options:
//
//   --full               a boolean `full`
//   --last N             an integer `last`
//   --where CONDITION    a string `where`; a list of them, if it may be
//   repeated FUNCTION|FILE:LINE   either `function`, or `file` and `line`
#ifndef LSTRACE_MCP_TOOL_H
#define LSTRACE_MCP_TOOL_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"

namespace lstrace::mcp {

/// A call of a tool, with its arguments checked.
struct Invocation {
  /// Each occurrence of an option, as a command line would give it.
  std::vector<std::pair<llvm::cl::Option *, std::string>> Settings;
  /// For each operand that names traces, their paths.
  std::vector<std::vector<std::string>> TracePaths;
  uint64_t Page = 1;
};

class Tool {
public:
  /// `Run` runs the command once its options are set, and gives its status.
  Tool(const llvm::cl::SubCommand &Command, llvm::StringRef WhenToUse,
       llvm::ArrayRef<const llvm::cl::Option *> Withheld,
       std::function<int()> Run);

  llvm::StringRef name() const { return Name; }
  /// Its entry in the answer to `tools/list`.
  llvm::json::Object describe() const;
  llvm::Expected<Invocation> bind(const llvm::json::Object &Given) const;
  /// Sets the command's options for good, so it needs a process of its own.
  int run(const Invocation &Call) const;

  enum class Type : uint8_t { Boolean, Integer, String, Id, Trace };

  struct Argument {
    std::string Name;
    Type Is;
    std::string Description;
    bool IsList = false;
    bool IsRequired = false;
  };

private:
  /// One way to give an option. The values of its arguments are joined by ':'.
  using Form = std::vector<Argument>;

  struct Parameter {
    llvm::cl::Option *Target;
    std::vector<Form> Forms;
  };

  void addOperand(llvm::cl::Option &Operand);
  void addOption(llvm::cl::Option &Option);
  std::vector<Argument> arguments() const;
  llvm::Error bind(const Parameter &Each, const llvm::json::Object &Given,
                   Invocation &Call) const;

  std::string Name, Description;
  std::vector<Parameter> Parameters;
  std::function<int()> Run;
};

/// The status of a command that was given bad usage or bad input.
constexpr int FailureStatus = 2;

} // namespace lstrace::mcp

#endif

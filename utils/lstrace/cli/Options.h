// What the commands that read traces have in common.
#ifndef LSTRACE_CLI_OPTIONS_H
#define LSTRACE_CLI_OPTIONS_H

#include "cli/Command.h"
#include "query/Selection.h"
#include "render/Text.h"

namespace lstrace {

/// Reports the progress of long reads, if standard error is a terminal.
llvm::Expected<Traces> openTraces(llvm::ArrayRef<std::string> Paths);

/// For a command that reads one trace. A pack's are taken in turn, each under
/// its name if `AreTitled`. It fails only if all do.
llvm::Expected<int>
forEachTrace(llvm::StringRef Path, bool AreTitled,
             llvm::function_ref<llvm::Error(const Traces &)> Read);

/// `export --format=rows`. It takes the traces in turn, likewise.
llvm::Error exportRows(Traces Input, const Filters &Wanted,
                       llvm::StringRef Path);

/// Prints a line on standard error.
void note(const llvm::Twine &Message);

/// The value of an `--at` option.
llvm::Expected<EventId> parseAt(llvm::StringRef Text);

/// Writes a file, or with "-" standard output.
llvm::Error
writeFile(llvm::StringRef Path, const Traces &Input,
          llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

struct Operand : llvm::cl::opt<std::string> {
  Operand(Command &Owner, llvm::StringRef Name)
      : opt(llvm::cl::Positional, llvm::cl::Required, llvm::cl::sub(Owner),
            llvm::cl::desc(Name)) {}
};

struct TracePaths : llvm::cl::list<std::string> {
  explicit TracePaths(Command &Owner)
      : list(llvm::cl::Positional, llvm::cl::OneOrMore, llvm::cl::sub(Owner),
             llvm::cl::desc("TRACE...")) {}
};

class StyleOptions {
public:
  explicit StyleOptions(Command &Owner);
  TextStyle style() const;

private:
  llvm::cl::opt<bool> Full;
};

/// Prints the gaps in a list of events. As text, it does not repeat itself.
class GapPrinter {
public:
  GapPrinter(TextStyle Style, bool AsJson) : Style(Style), AsJson(AsJson) {}
  void operator()(const Event &Gap);
  /// Something else has been printed.
  void reset() { Last.reset(); }

private:
  TextStyle Style;
  bool AsJson;
  std::optional<GapCause> Last;
};

class FilterOptions {
public:
  explicit FilterOptions(Command &Owner);
  llvm::Expected<Filters> parse() const;

private:
  llvm::cl::list<std::string> Functions, Excluded;
  llvm::cl::opt<std::string> Where, Ever;
  llvm::cl::opt<uint64_t> Instance, Call, First, Last, Before, After;
  llvm::cl::opt<unsigned> Thread, Depth;
  llvm::cl::opt<bool> WithCallers, WithBranches;
};

/// The options of `show`, which `run` has too.
class ShowOptions {
public:
  explicit ShowOptions(Command &Owner);
  llvm::Error show(const Traces &Input, Filters Wanted) const;
  llvm::Error follow(const Traces &Input, const Filters &Wanted) const;

  FilterOptions Filtering;

private:
  StyleOptions Styling;
  llvm::cl::opt<bool> WithSource, IsInterleaved;
  JsonFlag AsJson;
};

} // namespace lstrace

#endif

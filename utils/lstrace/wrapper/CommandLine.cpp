#include "wrapper/CommandLine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace lstrace {
namespace {

enum class Takes { Nothing, Value, File };

struct PluginOption {
  StringLiteral Name;
  Takes Operand;
};

constexpr PluginOption PluginOptions[] = {
    {"--lstrace-all", Takes::Nothing},
    {"--lstrace-dormant", Takes::Nothing},
    {"--lstrace-exception-budget", Takes::Value},
    {"--lstrace-exception-profile", Takes::File},
    {"--lstrace-exception-rewrite", Takes::Value},
    {"--lstrace-exception-threshold", Takes::Value},
    {"--lstrace-flow", Takes::Nothing},
    {"--lstrace-list", Takes::File},
    {"--lstrace-prune", Takes::Value},
    {"--lstrace-report-unused-rules", Takes::Nothing},
    {"--lstrace-system-include", Takes::Value},
};

bool isPluginOption(StringRef Argument) {
  return Argument.starts_with("--lstrace");
}

Error unknownOption(StringRef Name) {
  const PluginOption *Nearest = min_element(
      PluginOptions, [&](const PluginOption &A, const PluginOption &B) {
        return Name.edit_distance(A.Name) < Name.edit_distance(B.Name);
      });
  return createStringError("unknown option '" + Name + "'; did you mean '" +
                           Nearest->Name + "'?");
}

Error addPluginOption(StringRef Argument, CommandLine &Line) {
  auto [Name, Value] = Argument.split('=');
  const PluginOption *Option = find_if(
      PluginOptions, [&](const PluginOption &O) { return O.Name == Name; });
  if (Option == std::end(PluginOptions))
    return unknownOption(Name);
  if (Option->Operand == Takes::Nothing && Name != Argument)
    return createStringError("'" + Name + "' takes no value");
  if (Option->Operand != Takes::Nothing && Value.empty())
    return createStringError("'" + Name + "' needs a value, after '='");

  Line.PluginOptions.emplace_back(Argument.drop_front());
  if (Option->Operand == Takes::File)
    Line.PluginInputs.emplace_back(Value);
  Line.SelectsAll |= Name == "--lstrace-all";
  Line.RecordsFlow |= Name == "--lstrace-flow";
  return Error::success();
}

void noteClangFlag(StringRef Argument, StringRef Previous, CommandLine &Line) {
  // In `-Xlinker -E`, for one, the flag is another tool's.
  if (Previous.starts_with("-X"))
    return;
  Line.OnlyPreprocesses |= Argument == "-E";
  Line.StopsBeforeLinking |= is_contained({"-E", "-S", "-c"}, Argument);
  Line.CountsLines |= is_contained(
      {"--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage"},
      Argument);
}

} // namespace

Expected<CommandLine> parseCommandLine(ArrayRef<const char *> Argv) {
  BumpPtrAllocator Allocator;
  cl::ExpansionContext ResponseFiles(Allocator, cl::TokenizeGNUCommandLine);
  SmallVector<const char *> Expanded(Argv);
  if (Error Failure = ResponseFiles.expandResponseFiles(Expanded))
    return Failure;

  CommandLine Line;
  StringRef Previous;
  for (StringRef Argument : Expanded) {
    noteClangFlag(Argument, std::exchange(Previous, Argument), Line);
    if (isPluginOption(Argument)) {
      if (Error Failure = addPluginOption(Argument, Line))
        return Failure;
    } else if (Argument != "--") {
      // The wrapper's flags come last, and after "--" they would be inputs.
      Line.ClangArguments.emplace_back(Argument);
    }
  }
  return Line;
}

} // namespace lstrace

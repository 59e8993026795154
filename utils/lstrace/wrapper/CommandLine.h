// Splits the wrapper's arguments into clang's and the plugin's.
#ifndef LSTRACE_WRAPPER_COMMANDLINE_H
#define LSTRACE_WRAPPER_COMMANDLINE_H

#include "wrapper/Installation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace lstrace {

struct CommandLine {
  /// With response files expanded, since one that is a pipe can be read only
  /// once.
  Arguments ClangArguments;
  /// Spelled as the plugin takes them.
  Arguments PluginOptions;
  /// The lists and profiles that those name.
  Arguments PluginInputs;
  bool SelectsAll = false;
  bool RecordsFlow = false;
  /// For gcov.
  bool CountsLines = false;
  bool OnlyPreprocesses = false;
  /// If it is false, only a dry run can tell whether the command links.
  bool StopsBeforeLinking = false;
};

llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> Argv);

} // namespace lstrace

#endif

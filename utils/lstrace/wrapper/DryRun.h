// Asks clang what a command would do, so that nothing here has to imitate it.
#ifndef LSTRACE_WRAPPER_DRYRUN_H
#define LSTRACE_WRAPPER_DRYRUN_H

#include "wrapper/Installation.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <set>

namespace lstrace {

/// A job that prints the preprocessed text of a file.
struct Preprocessing {
  /// A path, or "-" for standard output.
  std::string Output;
  /// False with -P.
  bool HasLineMarkers;
  bool MinimizesWhitespace;
};

struct DryRun {
  std::set<std::string> SystemIncludes;
  /// How the debug info will rename folders, each as OLD=NEW.
  Arguments PrefixMaps;
  std::vector<Preprocessing> Preprocessed;
  /// Set if the command links a program or a shared library.
  std::optional<Linkage> Link;
  llvm::Triple::ArchType Processor = llvm::Triple::UnknownArch;
};

/// A command that clang rejects does nothing: the real run reports why.
llvm::Expected<DryRun> dryRun(const Arguments &Command);

} // namespace lstrace

#endif

// What the user asked of the tracing passes.
#ifndef LSTRACE_PASSES_CONFIG_H
#define LSTRACE_PASSES_CONFIG_H

#include <string>
#include <vector>

namespace lstrace {

struct Config {
  bool SelectAll = false;
  std::vector<std::string> Lists;
  /// What SelectAll leaves out.
  std::vector<std::string> SystemFolders;
  bool ReportUnusedRules = false;
  /// Whether the write-effect analysis may remove checks.
  bool Prune = true;
  /// Selected functions run untraced until they are switched on.
  bool Dormant = false;
  /// The flow pass will follow, and must be told what each store shows.
  bool Flow = false;
};

} // namespace lstrace

#endif

// Reads and switches the code versions of a process's dormant functions.
#ifndef LSTRACE_CONTROL_CODEVERSIONS_H
#define LSTRACE_CONTROL_CODEVERSIONS_H

#include "llvm/Support/Error.h"

#include <vector>

namespace lstrace {

/// One function, with the copies that several translation units have of it.
struct FunctionVersions {
  std::string Name;
  std::string LinkageName;
  uint32_t Newest = 0;
  bool IsOn = false;
  bool IsEntered = false;

  /// "requested", "active" or "retired".
  llvm::StringRef stateOf(uint32_t Version) const;
};

inline constexpr llvm::StringLiteral NotSwitchable =
    "it cannot be switched: nothing in it was compiled with --lstrace-dormant";

/// Sorted by name.
llvm::Expected<std::vector<FunctionVersions>>
readVersions(llvm::StringRef Trace);

/// Requests a new version of each function that matches, or retires it.
llvm::Error switchFunctions(llvm::StringRef Trace, const std::string &Glob,
                            bool On);

} // namespace lstrace

#endif

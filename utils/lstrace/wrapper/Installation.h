// Where lstrace's files are, and the flags that make clang use them.
#ifndef LSTRACE_WRAPPER_INSTALLATION_H
#define LSTRACE_WRAPPER_INSTALLATION_H

#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

#include <string>
#include <vector>

namespace lstrace {

using Arguments = std::vector<std::string>;

enum class Linkage { Shared, Static };

/// The build folder or install prefix that holds the running program.
class Installation {
public:
  Installation();

  /// The clang that the plugin was built for.
  static std::string clang();
  std::string plugin() const;
  /// A file that is installed beside the plugin.
  std::string resource(const std::string &Name) const;

  /// The part of compileFlags() that decides which headers are found.
  Arguments includeFlags() const;
  Arguments compileFlags() const;
  /// It fails for a processor whose runtime was not built.
  llvm::Expected<Arguments> linkFlags(Linkage Kind,
                                      llvm::Triple::ArchType Processor) const;
  static llvm::Triple::ArchType ownProcessor();

private:
  std::string Prefix;
};

inline void append(Arguments &To, const Arguments &More) {
  To.insert(To.end(), More.begin(), More.end());
}

} // namespace lstrace

#endif

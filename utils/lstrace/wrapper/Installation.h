// Where lstrace's files are, and the flags that make clang use them.
#ifndef LSTRACE_WRAPPER_INSTALLATION_H
#define LSTRACE_WRAPPER_INSTALLATION_H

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

  Arguments compileFlags() const;
  Arguments linkFlags(Linkage Kind) const;

private:
  std::string Prefix;
};

inline void append(Arguments &To, const Arguments &More) {
  To.insert(To.end(), More.begin(), More.end());
}

} // namespace lstrace

#endif

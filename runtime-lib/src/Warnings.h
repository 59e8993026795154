// The runtime's only output. Call these with signals blocked.
#ifndef LSTRACE_RUNTIME_WARNINGS_H
#define LSTRACE_RUNTIME_WARNINGS_H

#include "Text.h"

namespace lstrace::runtime {

/// Takes back the SIGPIPE or SIGXFSZ that came with a write's `Result`.
void cancelSignalOfWrite(long Result);

/// Words for an errno value.
Text describeError(int Error);

void printParts(const Text *Parts, size_t Count);

/// Prints one line on standard error.
template <typename... Types> void warn(Types... Words) {
  const Text Parts[] = {"lstrace: ", Words..., "\n"};
  printParts(Parts, sizeof...(Words) + 2);
}

} // namespace lstrace::runtime

#endif

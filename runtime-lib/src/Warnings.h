// The runtime's only output. Call these with signals blocked.
#ifndef LSTRACE_RUNTIME_WARNINGS_H
#define LSTRACE_RUNTIME_WARNINGS_H

#include "Text.h"
#include "format/Layout.h"

namespace lstrace::runtime {

/// Takes back the SIGPIPE or SIGXFSZ that came with a write's `Result`.
void cancelSignalOfWrite(long Result);

/// Words for an errno value.
Text describeError(int Error);

/// Notes which file standard error is. A program that closes it may open its
/// own data as descriptor 2.
void noteStandardError();

/// The header that takes warnings from now on, or null.
void keepWarningsIn(format::FileHeader *Header);

void printParts(const Text *Parts, size_t Count, bool IsWarning);

/// Prints one line on standard error.
template <bool IsWarning = false, typename... Types>
void print(Types... Words) {
  const Text Parts[] = {"lstrace: ", Words..., "\n"};
  printParts(Parts, sizeof...(Words) + 2, IsWarning);
}

/// Also keeps the line in the trace.
template <typename... Types> void warn(Types... Words) {
  print<true>(Words...);
}

} // namespace lstrace::runtime

#endif

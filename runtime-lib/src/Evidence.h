// Records the signs of a failure, for `lstrace explain`.
#ifndef LSTRACE_RUNTIME_EVIDENCE_H
#define LSTRACE_RUNTIME_EVIDENCE_H

#include <signal.h>

namespace lstrace::runtime {

/// For a SIGSEGV or SIGBUS that the program's own instruction has raised.
void recordBadAccess(const siginfo_t &Fault);

} // namespace lstrace::runtime

#endif

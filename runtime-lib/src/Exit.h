// `keep=failure`: removes the trace when the process exits with status 0.
#ifndef LSTRACE_RUNTIME_EXIT_H
#define LSTRACE_RUNTIME_EXIT_H

namespace lstrace::runtime {

/// Call it from a constructor.
void watchExit();

/// The process is about to end, and will run no more of the program.
void noteExit(int Status);
/// It has called quick_exit, whose handlers have yet to run.
void noteQuickExit(int Status);

} // namespace lstrace::runtime

#endif

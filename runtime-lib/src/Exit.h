// Notes how the process ends. With `keep=failure`, status 0 removes the trace.
#ifndef LSTRACE_RUNTIME_EXIT_H
#define LSTRACE_RUNTIME_EXIT_H

namespace lstrace::runtime {

/// Call it from a constructor.
void watchExit();

/// The process is about to end, and will run no more of the program.
void noteExit(int Status);
/// It has called quick_exit, whose handlers have yet to run.
void noteQuickExit(int Status);
void noteFatalSignal(int Signal);

} // namespace lstrace::runtime

#endif

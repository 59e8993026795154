// Runs a program, with its traces in a folder of their own.
#ifndef LSTRACE_CLI_LAUNCH_H
#define LSTRACE_CLI_LAUNCH_H

#include "reader/Reader.h"

namespace lstrace {

struct Launch {
  /// Ended by null.
  char **Program;
  /// The traces are kept, in a new folder within this one, unless it is empty.
  llvm::StringRef KeepIn;
  /// As many events are kept as the disk has room for, whatever the options
  /// say.
  bool KeepsWholeRun = false;
  /// The program's standard output goes to standard error.
  bool DivertsOutput = false;
};

/// Gives `Read` the traces of all its processes, and its wait status. Traces
/// that cannot be opened are kept. It fails if the program cannot be started.
llvm::Error
launch(const Launch &Wanted,
       llvm::function_ref<void(llvm::Expected<Traces>, int WaitStatus)> Read);

} // namespace lstrace

#endif

#include "Exit.h"

#include "Process.h"

#include <stdlib.h>

namespace lstrace::runtime {
namespace {

int ComingStatus = -1;

/// Exit handlers and destructors may still crash, so the trace is kept until
/// both have run. Which are last depends on how the runtime was linked.
void countLastStep() {
  static int StepsLeft = 2;
  if (!--StepsLeft)
    noteExit(ComingStatus);
}

[[gnu::destructor(101)]] void afterDestructors() { countLastStep(); }

} // namespace

void watchExit() {
  if (TheProcess.Settings.Keep != Keep::Failure)
    return;
  on_exit(
      [](int Status, void *) {
        ComingStatus = Status;
        countLastStep();
      },
      nullptr);
  at_quick_exit([] { noteExit(ComingStatus); });
}

void noteQuickExit(int Status) { ComingStatus = Status; }

void noteExit(int Status) {
  // The parent sees the status's low byte alone.
  if (TheProcess.Settings.Keep != Keep::Failure || uint8_t(Status))
    return;
  SignalsBlocked Blocked;
  if (!TheProcess.isBorrowed())
    TheProcess.File.remove();
}

} // namespace lstrace::runtime

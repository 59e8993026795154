#include "Exit.h"

#include "Process.h"

#include <stdlib.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __cxa_finalize(void *Library);

namespace lstrace::runtime {
namespace {

constexpr int UnknownStatus = INT32_MIN;
int ComingStatus = UnknownStatus;

format::FileHeader *ownHeader() {
  return TheProcess.isBorrowed() ? nullptr : TheProcess.File.header();
}

/// Exit handlers and destructors may still crash, so the trace is kept until
/// both have run. Which are last depends on how the runtime was linked.
void countLastStep() {
  static int StepsLeft = 2;
  if (--StepsLeft)
    return;
  // A sanitizer registers its handler before the runtime does, and may end the
  // process there with a status of its own. This runs such handlers now.
  if (TheProcess.Settings.Keep == Keep::Failure)
    __cxa_finalize(nullptr);
  noteExit(ComingStatus);
}

[[gnu::destructor(101)]] void afterDestructors() { countLastStep(); }

} // namespace

void watchExit() {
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
  SignalsBlocked Blocked;
  format::FileHeader *Header = ownHeader();
  if (!Header || Status == UnknownStatus)
    return;
  // The parent too sees the low byte alone.
  Header->ExitStatus = Status;
  storeRelease(Header->HasExited, true);
  if (TheProcess.Settings.Keep == Keep::Failure && !Header->ExitStatus)
    TheProcess.File.remove();
}

void noteFatalSignal(int Signal) {
  SignalsBlocked Blocked;
  if (format::FileHeader *Header = ownHeader())
    Header->FatalSignal = Signal;
}

} // namespace lstrace::runtime

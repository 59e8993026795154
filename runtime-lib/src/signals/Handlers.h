// Stands between the kernel and the program's signal handlers, unseen: to catch
// the faults of lstraceCopy, and because a handler runs with a mask of its own.
#ifndef LSTRACE_RUNTIME_SIGNALS_HANDLERS_H
#define LSTRACE_RUNTIME_SIGNALS_HANDLERS_H

#include <signal.h>

namespace lstrace::runtime {

/// Whether a fault in lstraceCopy is caught. It reads this.
extern "C" [[gnu::visibility("hidden")]] constinit bool LstraceHandlesFaults;

using ActionCall = int(int Signal, const struct sigaction *New,
                       struct sigaction *Old);

/// libc's own sigaction.
[[gnu::visibility("hidden")]] extern constinit ActionCall *LibcAction;

/// Call it once, when the program's calls of sigaction come to exchangeAction.
void takeOverHandlers();

/// sigaction, as the program sees it.
int exchangeAction(int Signal, const struct sigaction *New,
                   struct sigaction *Old);

/// For good, when the program may change its handlers or masks unseen.
void stopHandlingFaults();

/// Asks the kernel whether the handlers are still in place. If not, it stops.
bool checkFaultHandlers();

} // namespace lstrace::runtime

#endif

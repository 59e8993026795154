// What the runtime does when it is loaded, at a fork, and when a thread or the
// process ends.
#include "Dormant.h"
#include "Exit.h"
#include "Thread.h"
#include "interposing/Interposing.h"
#include "signals/Masks.h"

#include <errno.h>
#include <pthread.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

pthread_key_t ThreadEndKey;
bool HasThreadEndKey = false;

void recordThreadEnd(void *) {
  SignalsBlocked Blocked;
  LstraceFaultMask.IsEnding = true;
  LstraceFaultMask.ReadsDirectly = false;
  thisThread().end();
}

void startRecording() {
  SignalsBlocked Blocked;
  TheProcess.start();
}

// The file is created now, as the program may later change its folder, its
// root or its user. Traced code that runs earlier still creates it itself.
[[gnu::constructor(101)]] void onLoad() {
  // glibc keeps the first 32 keys' values in the thread itself.
  storeRelease(HasThreadEndKey,
               pthread_key_create(&ThreadEndKey, recordThreadEnd) == 0 &&
                   ThreadEndKey < 32);
  pthread_atfork(LSTRACE_HOOK(before_fork), LSTRACE_HOOK(after_fork),
                 LSTRACE_HOOK(after_fork));
  int Error = errno;
  startRecording();
  watchExit();
  interposeOnLibc();
  errno = Error;
}

[[gnu::destructor(101)]] void unload() {
  SignalsBlocked Blocked;
  TheProcess.noticeFork();
  if (FileHeader *Header = TheProcess.File.header())
    TheProcess.Clock.refine(*Header);
}

} // namespace

void watchThreadEnd(Thread &Self) {
  Self.EndIsWatched = loadAcquire(HasThreadEndKey) &&
                      pthread_setspecific(ThreadEndKey, &Self) == 0;
}

extern "C" void LSTRACE_HOOK(before_fork)() {
  SignalsBlocked Blocked;
  Thread &Self = thisThread();
  Self.noticeFork();
  if (!Self.Forking)
    saveSwitchesBeforeFork();
  Self.beforeFork();
}

extern "C" void LSTRACE_HOOK(after_fork)() {
  SignalsBlocked Blocked;
  thisThread().afterFork();
  renewSwitchesAfterFork();
}

} // namespace lstrace::runtime

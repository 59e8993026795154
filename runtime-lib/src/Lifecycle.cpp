// What the runtime does when it is loaded, at a fork, and when a thread or the
// process ends.
#include "Dormant.h"
#include "Thread.h"

#include <pthread.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

pthread_key_t ThreadEndKey;
bool HasThreadEndKey = false;

void recordThreadEnd(void *) {
  SignalsBlocked Blocked;
  Thread &Self = thisThread();
  if (!Self.Cursor.Current)
    return;
  Self.append(moment<Moment>(Builtin::ThreadEnd));
  Self.Cursor.Current = 0;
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
  SignalsBlocked Blocked;
  TheProcess.start();
}

[[gnu::destructor(101)]] void unload() {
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
  thisThread().beforeFork();
  saveSwitchesBeforeFork();
}

extern "C" void LSTRACE_HOOK(after_fork)() {
  SignalsBlocked Blocked;
  thisThread().afterFork();
  renewSwitchesAfterFork();
}

} // namespace lstrace::runtime

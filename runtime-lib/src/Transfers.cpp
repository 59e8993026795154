// Control that arrives in a call by some way other than a return: fibers,
// longjmp, exceptions, vfork. And coroutines' ids.
#include "Append.h"
#include "Thread.h"

using namespace lstrace::format;

namespace lstrace::runtime {

static void transfer(Builtin How, const Tracker *To) {
  append(Departure{{moment<Departure>(How), To->Call},
                   thisThread().Cursor.Current});
  thisThread().Cursor.Current = To->Call;
}

extern "C" {

// A suspended coroutine that is being destroyed runs its cleanups with no
// token.
void lstraceSwitchTo(const Tracker *Call) {
  if (!Call->Call)
    return;
  thisThread().HasFibers = true;
  transfer(Builtin::Switch, Call);
}

void lstraceLandIn(const Tracker *Call) {
  if (Call->Call)
    transfer(Builtin::Land, Call);
}

// Even if the tokens agree: a handler may have jumped out of an unlinked call.
// The token is 0 in a hot function that has no traced caller.
void LSTRACE_HOOK(after_setjmp)(const Tracker *Call) {
  transfer(Builtin::Land, Call);
}

void LSTRACE_HOOK(after_vfork)(const Tracker *Call) {
  append(VforkReturn{{moment<VforkReturn>(Builtin::Vfork), Call->Call},
                     uint32_t(systemCall(SYS_getpid))});
  thisThread().Cursor.Current = Call->Call;
}

// Threads take ids in blocks, so they seldom touch the shared counter.
uint64_t LSTRACE_HOOK(new_instance)() {
  constexpr uint64_t BlockSize = 1024;
  static uint64_t Blocks;
  uint64_t &Next = thisThread().NextInstance;
  uint64_t Id;
  // The exchange guards against a signal handler on this thread.
  for (uint64_t Seen = loadAcquire(Next);;) {
    Id = Seen % BlockSize ? Seen : fetchAdd(Blocks, 1) * BlockSize + 1;
    if (compareExchange(Next, Seen, Id + 1))
      return Id;
  }
}
}

} // namespace lstrace::runtime

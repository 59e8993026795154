// Memory that the kernel clears in a child, however that was forked.
#ifndef LSTRACE_RUNTIME_FORKPROOF_H
#define LSTRACE_RUNTIME_FORKPROOF_H

#include "System.h"

namespace lstrace::runtime {

enum class Lock : uint8_t { Starting, Tables, Switches, Actions, Count };

struct alignas(LargestPage) ForkProofPage {
  /// False in a child that has yet to let go of its parent's trace.
  bool IsClaimed;
  bool Locks[size_t(Lock::Count)];

  void wipe() {
    IsClaimed = false;
    for (bool &Each : Locks)
      Each = false;
  }
};
extern constinit ForkProofPage WipedOnFork;

/// Take it with signals blocked. A child does not wait for its parent's
/// threads.
class Locked {
public:
  explicit Locked(Lock Which) : IsHeld(WipedOnFork.Locks[size_t(Which)]) {
    // A sleep, unlike a yield, lets a holder of lower priority run.
    while (__atomic_exchange_n(&IsHeld, true, __ATOMIC_ACQUIRE))
      sleepFor(/*Nanoseconds=*/1000);
  }
  ~Locked() { storeRelease(IsHeld, false); }
  Locked(const Locked &) = delete;
  Locked &operator=(const Locked &) = delete;

private:
  bool &IsHeld;
};

} // namespace lstrace::runtime

#endif

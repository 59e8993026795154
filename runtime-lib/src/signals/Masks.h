// A fault kills a thread that has its signal blocked. So a thread that reads
// directly has SIGSEGV and SIGBUS unblocked, whatever the program asked, and
// they are blocked again before anything that could show or pass on its mask.
#ifndef LSTRACE_RUNTIME_SIGNALS_MASKS_H
#define LSTRACE_RUNTIME_SIGNALS_MASKS_H

#include "System.h"

namespace lstrace::runtime {

inline constexpr SignalSet FaultSignals =
    signalSetOf(SIGSEGV) | signalSetOf(SIGBUS);

struct FaultMask {
  /// Neither signal is blocked. lstraceCopy reads this.
  bool ReadsDirectly;
  /// glibc is about to block every signal, unseen.
  bool IsEnding;
  /// Those that only the program believes to be blocked.
  SignalSet Hidden;
  /// While lstraceTry runs, its stack pointer.
  uintptr_t TryFrame;
};

extern "C"
    [[gnu::tls_model("initial-exec")]] constinit thread_local volatile FaultMask
        LstraceFaultMask;

/// When a fiber's function returns, libc goes on in its `uc_link`, and sets
/// that context's mask unseen. So once a program has such a fiber, no thread
/// may keep a mask that differs from the kernel's.
[[gnu::visibility("hidden")]] extern constinit bool HasLinkedContexts;

inline SignalSet &kernelPart(sigset_t &Signals) {
  return reinterpret_cast<SignalSet &>(Signals);
}

/// Gives the thread the mask that the program asked for.
void revealMask();

/// Lets the thread read directly, if that is safe now. Returns whether it is.
bool beginDirectReads();

} // namespace lstrace::runtime

#endif

#include "signals/Masks.h"

#include "Process.h"
#include "format/HookOffsets.h"
#include "signals/Handlers.h"

namespace lstrace::runtime {

static_assert(offsetof(FaultMask, ReadsDirectly) == 0);
static_assert(offsetof(FaultMask, TryFrame) == LSTRACE_FAULT_TRY_FRAME);
constinit thread_local volatile FaultMask LstraceFaultMask = {};
constinit bool HasLinkedContexts = false;

void revealMask() {
  LstraceFaultMask.ReadsDirectly = false;
  if (SignalSet Hidden = LstraceFaultMask.Hidden) {
    changeSignalMask(SIG_BLOCK, Hidden);
    LstraceFaultMask.Hidden = 0;
  }
}

/// Such a stack seldom has room for the frame of a second signal.
static bool isOnAlternateStack() {
  stack_t Stack = {};
  systemCall(SYS_sigaltstack, 0, &Stack);
  return Stack.ss_flags & SS_ONSTACK;
}

static SignalSet pendingSignals() {
  SignalSet Pending = 0;
  systemCall(SYS_rt_sigpending, &Pending, sizeof Pending);
  return Pending;
}

bool beginDirectReads() {
  if (!loadAcquire(LstraceHandlesFaults) || LstraceFaultMask.IsEnding ||
      isOnAlternateStack())
    return false;
  SignalsBlocked Blocked;
  SignalSet ToHide = Blocked.Restored & FaultSignals;
  if (TheProcess.isBorrowed() ||
      (ToHide &&
       (loadAcquire(HasLinkedContexts) || pendingSignals() & ToHide)) ||
      !checkFaultHandlers())
    return false;
  Blocked.Restored &= ~ToHide;
  LstraceFaultMask.Hidden = LstraceFaultMask.Hidden | ToHide;
  LstraceFaultMask.ReadsDirectly = true;
  return true;
}

} // namespace lstrace::runtime

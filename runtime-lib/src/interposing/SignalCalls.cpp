// The runtime's side of libc's calls that set, show or pass on handlers and
// masks.
#include "interposing/Libc.h"
#include "signals/Handlers.h"
#include "signals/Masks.h"

#include <errno.h>
#include <setjmp.h>

namespace lstrace::runtime {
namespace {

/// The signals for which siginterrupt has turned restarting off.
SignalSet Interrupting = 0;

/// The set of `Signal`, which may be no signal at all.
SignalSet setOfAny(int Signal) {
  return Signal > 0 && Signal < NSIG ? signalSetOf(Signal) : 0;
}

sighandler_t setHandler(int Signal, sighandler_t Function, int Flags,
                        SignalSet Mask = 0) {
  if (Function == SIG_ERR) {
    errno = EINVAL;
    return SIG_ERR;
  }
  struct sigaction New, Old;
  New.sa_handler = Function;
  New.sa_flags = Flags;
  kernelPart(New.sa_mask) = Mask;
  return exchangeAction(Signal, &New, &Old) ? SIG_ERR : Old.sa_handler;
}

sighandler_t bsdSignal(int Signal, sighandler_t Function) {
  SignalSet Itself = setOfAny(Signal);
  return setHandler(Signal, Function,
                    loadAcquire(Interrupting) & Itself ? 0 : SA_RESTART,
                    Itself);
}

sighandler_t sysvSignal(int Signal, sighandler_t Function) {
  return setHandler(Signal, Function, SA_RESETHAND | SA_NODEFER | SA_INTERRUPT);
}

int ignoreSignal(int Signal) {
  return setHandler(Signal, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

int setInterrupting(int Signal, int Interrupts) {
  struct sigaction Action;
  if (exchangeAction(Signal, nullptr, &Action))
    return -1;
  if (Interrupts)
    __atomic_fetch_or(&Interrupting, signalSetOf(Signal), __ATOMIC_RELEASE);
  else
    __atomic_fetch_and(&Interrupting, ~signalSetOf(Signal), __ATOMIC_RELEASE);
  Action.sa_flags =
      Interrupts ? Action.sa_flags & ~SA_RESTART : Action.sa_flags | SA_RESTART;
  return exchangeAction(Signal, &Action, nullptr);
}

sighandler_t setOrHold(int Signal, sighandler_t Function) {
  struct sigaction Old;
  if (Function != SIG_HOLD)
    Old.sa_handler = setHandler(Signal, Function, 0);
  else if (exchangeAction(Signal, nullptr, &Old))
    return SIG_ERR;
  if (Old.sa_handler == SIG_ERR)
    return SIG_ERR;
  revealMask();
  SignalSet Before = changeSignalMask(
      Function == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, signalSetOf(Signal));
  return Before & signalSetOf(Signal) ? SIG_HOLD : Old.sa_handler;
}

void beforeMaskIsUsed(uintptr_t, uintptr_t) { revealMask(); }

void beforeSetjmp(uintptr_t, uintptr_t SavesMask) {
  if (int(SavesMask) && LstraceFaultMask.Hidden)
    revealMask();
}

void beforeLongjmp(uintptr_t Buffer, uintptr_t) {
  if (reinterpret_cast<__jmp_buf_tag *>(Buffer)->__mask_was_saved)
    revealMask();
}

/// A fiber that returns to such a context blocks the faults unseen, so the
/// runtime cannot go on reading directly in a program that has both.
bool HasBlockedContexts = false;

void noteContexts(bool &Fact) {
  __atomic_store_n(&Fact, true, __ATOMIC_SEQ_CST);
  if (loadAcquire(HasLinkedContexts) && loadAcquire(HasBlockedContexts))
    stopHandlingFaults();
}

void beforeMakeContext(uintptr_t Context, uintptr_t) {
  if (reinterpret_cast<ucontext_t *>(Context)->uc_link &&
      !loadAcquire(HasLinkedContexts))
    noteContexts(HasLinkedContexts);
}

void beforeGetContext(uintptr_t, uintptr_t) {
  if (LstraceFaultMask.ReadsDirectly && !LstraceFaultMask.Hidden)
    return;
  revealMask();
  if (!loadAcquire(HasBlockedContexts) &&
      changeSignalMask(SIG_BLOCK, 0) & FaultSignals)
    noteContexts(HasBlockedContexts);
}

void beforeSetContext(uintptr_t Context, uintptr_t) {
  if (LstraceFaultMask.Hidden ||
      kernelPart(reinterpret_cast<ucontext_t *>(Context)->uc_sigmask) &
          FaultSignals)
    revealMask();
}

void beforeSwapContext(uintptr_t From, uintptr_t To) {
  beforeGetContext(From, 0);
  beforeSetContext(To, 0);
}

template <SymbolName... Names> void revealMaskBefore(Interposer &Calls) {
  (Calls.precede<Names, beforeMaskIsUsed>(), ...);
}

} // namespace

void replaceSignalCalls(Interposer &Calls) {
  Calls.replace<"sigaction">(exchangeAction);
  Calls.replace<"__sigaction">(exchangeAction);
  Calls.replace<"signal">(bsdSignal);
  Calls.replace<"bsd_signal">(bsdSignal);
  Calls.replace<"ssignal">(bsdSignal);
  Calls.replace<"sysv_signal">(sysvSignal);
  Calls.replace<"__sysv_signal">(sysvSignal);
  Calls.replace<"sigignore">(ignoreSignal);
  Calls.replace<"siginterrupt">(setInterrupting);
  Calls.replace<"sigset">(setOrHold);

  revealMaskBefore<"sigprocmask", "pthread_sigmask", "sighold", "sigrelse",
                   "sigblock", "sigsetmask", "siggetmask", "setjmp">(Calls);
  // These wait with a mask of their own.
  revealMaskBefore<"sigsuspend", "__xpg_sigpause", "pselect", "ppoll",
                   "__ppoll_chk", "epoll_pwait", "epoll_pwait2">(Calls);
  // These pass the mask on, to a thread or a program.
  revealMaskBefore<"pthread_create", "thrd_create", "vfork", "posix_spawn",
                   "posix_spawnp", "system", "popen", "execve", "execveat",
                   "fexecve", "execv", "execvp", "execvpe", "execl", "execle",
                   "execlp">(Calls);

  Calls.precede<"__sigsetjmp", beforeSetjmp>();
  Calls.precede<"longjmp", beforeLongjmp>();
  Calls.precede<"_longjmp", beforeLongjmp>();
  Calls.precede<"siglongjmp", beforeLongjmp>();
  Calls.precede<"__longjmp_chk", beforeLongjmp>();
  Calls.precede<"makecontext", beforeMakeContext>();
  Calls.precede<"getcontext", beforeGetContext>();
  Calls.precede<"setcontext", beforeSetContext>();
  Calls.precede<"swapcontext", beforeSwapContext>();
  LibcAction = original<"sigaction", ActionCall>();
}

} // namespace lstrace::runtime

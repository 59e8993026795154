#include "signals/Handlers.h"

#include "Evidence.h"
#include "Exit.h"
#include "ForkProof.h"
#include "SafeRead.h"
#include "Thread.h"
#include "signals/Masks.h"

#include <utility>

namespace lstrace::runtime {

constinit bool LstraceHandlesFaults = false;
constinit ActionCall *LibcAction = nullptr;

namespace {

using Handler = void (*)(int, siginfo_t *, void *);

/// What the program asked for. The kernel has the mask and the other flags.
struct ProgramAction {
  /// Only a fault's is ever SIG_DFL or SIG_IGN.
  sighandler_t Function;
  int Flags;
  /// It was found in place, and may lack the flag that libc adds.
  bool WasFound;

  bool operator==(const ProgramAction &) const = default;
};
constexpr int OverriddenFlags = SA_SIGINFO | SA_RESETHAND | SA_RESTART;

/// The action that each signal was last given through libc.
ProgramAction ProgramActions[NSIG];
bool HasStoppedHandling = false;

bool isFault(int Signal) { return Signal == SIGSEGV || Signal == SIGBUS; }

bool isCopying(ucontext_t &Context) {
  return resumeAddress(Context) >= reinterpret_cast<uintptr_t>(lstraceCopy) &&
         resumeAddress(Context) < reinterpret_cast<uintptr_t>(lstraceCopyEnd);
}

void onSignal(int Signal, siginfo_t *Info, void *Context, size_t Stub);

// The kernel is given a stub in place of the program's handler. Each distinct
// action has a stub of its own, for good. So a program that saves and restores
// a handler by raw system calls gets the same action back.
constexpr size_t StubCount = 128;
ProgramAction StubActions[StubCount];
size_t StubsUsed = 0;
/// The stub that stands for each of ProgramActions.
size_t LatestStubs[NSIG];

template <size_t... Numbers>
constexpr auto makeStubs(std::index_sequence<Numbers...>) {
  struct Table {
    Handler Functions[StubCount];
  };
  return Table{[](int Signal, siginfo_t *Info, void *Context) {
    onSignal(Signal, Info, Context, Numbers);
  }...};
}
constexpr auto Stubs = makeStubs(std::make_index_sequence<StubCount>());

/// StubCount if the address is no stub's.
size_t stubAt(uintptr_t Address) {
  size_t Stub = 0;
  while (Stub < StubCount &&
         reinterpret_cast<uintptr_t>(Stubs.Functions[Stub]) != Address)
    ++Stub;
  return Stub;
}

size_t stubOf(const struct sigaction &Action) {
  return stubAt(reinterpret_cast<uintptr_t>(Action.sa_sigaction));
}

/// StubCount if the action is new, and no stub is left.
size_t stubFor(const ProgramAction &Asked) {
  size_t Stub = 0;
  while (Stub < StubsUsed && StubActions[Stub] != Asked)
    ++Stub;
  if (Stub == StubsUsed && Stub < StubCount)
    StubActions[StubsUsed++] = Asked;
  return Stub;
}

/// Makes lstraceTry return null, if the interrupted code is running under it.
bool abandonTry(ucontext_t &Context) {
  uintptr_t Frame = LstraceFaultMask.TryFrame;
  // Of two signals that come at once, one interrupts the other's handler.
  if (!Frame || stubAt(resumeAddress(Context)) < StubCount)
    return false;
  stackPointer(Context) = Frame;
  resumeAddress(Context) = reinterpret_cast<uintptr_t>(lstraceTryFailed);
  return true;
}

/// Makes the interrupted code look again at whether it may read directly.
void interruptDirectReads(ucontext_t &Context) {
  LstraceFaultMask.ReadsDirectly = false;
  if (isCopying(Context))
    resumeAddress(Context) = reinterpret_cast<uintptr_t>(lstraceCopy);
}

/// The handler finds the program's own masks, in force and in its context.
void callHandler(sighandler_t Function, int Signal, siginfo_t *Info,
                 ucontext_t &Context) {
  SignalSet &Interrupted = kernelPart(Context.uc_sigmask);
  SignalSet Hidden = LstraceFaultMask.Hidden;
  SignalSet WasBlocked = Interrupted;
  SignalSet Added = Hidden & ~Interrupted;
  Interrupted |= Added;
  interruptDirectReads(Context);
  revealMask();
  thisThread().Cursor.Ticket = 0;
  // The handler's faults are its own, and it may never come back.
  uintptr_t TryFrame = LstraceFaultMask.TryFrame;
  LstraceFaultMask.TryFrame = 0;
  __builtin_bit_cast(Handler, Function)(Signal, Info, &Context);
  thisThread().Cursor.ClockDue = 0;
  // The interrupted code may itself be about to reveal what was hidden.
  LstraceFaultMask.ReadsDirectly = false;
  LstraceFaultMask.Hidden = Hidden & Interrupted;
  Interrupted &= ~Added;
  LstraceFaultMask.TryFrame = TryFrame;
  if (Interrupted & FaultSignals & ~WasBlocked)
    abandonTry(Context);
}

/// Sends the signal again as it was. It stays pending while this handler runs.
void resend(int Signal, siginfo_t *Info, bool ToProcess) {
  changeSignalMask(SIG_BLOCK, signalSetOf(Signal));
  long Self = systemCall(SYS_gettid);
  // Only by its own id may a thread pass on another sender's signal.
  if (ToProcess)
    systemCall(SYS_rt_sigqueueinfo, Self, Signal, Info);
  else
    systemCall(SYS_rt_tgsigqueueinfo, systemCall(SYS_getpid), Self, Signal,
               Info);
}

/// The core dump has the registers and the cause of the first delivery.
void dieOf(int Signal, siginfo_t *Info, ucontext_t &Context) {
  if (Info->si_code > 0)
    recordBadAccess(*Info);
  noteFatalSignal(Signal);
  stopHandlingFaults();
  const uint64_t DefaultAction[4] = {};
  systemCall(SYS_rt_sigaction, Signal, DefaultAction, 0, sizeof(SignalSet));
  kernelPart(Context.uc_sigmask) &= ~signalSetOf(Signal);
  // An emulator takes a fault that is sent for its own. It will happen again.
  if (Info->si_code <= 0 || !isEmulated())
    resend(Signal, Info, /*ToProcess=*/false);
}

void leavePending(int Signal, siginfo_t *Info, ucontext_t &Context) {
  interruptDirectReads(Context);
  abandonTry(Context);
  kernelPart(Context.uc_sigmask) |= LstraceFaultMask.Hidden;
  revealMask();
  resend(Signal, Info, /*ToProcess=*/Info->si_code != SI_TKILL);
}

void onFault(int Signal, siginfo_t *Info, ucontext_t &Context, size_t Stub) {
  bool WasSent = Info->si_code <= 0 ||
                 (Signal == SIGBUS && Info->si_code == BUS_MCEERR_AO);
  if (!WasSent && isCopying(Context)) {
    resumeAddress(Context) = reinterpret_cast<uintptr_t>(copyAfterFault);
    return;
  }
  if (!WasSent && abandonTry(Context))
    return;
  if (LstraceFaultMask.Hidden & signalSetOf(Signal))
    return WasSent ? leavePending(Signal, Info, Context)
                   : dieOf(Signal, Info, Context);

  // The kernel must not reset a fault's handler, so that is done here.
  ProgramAction Restored = StubActions[Stub];
  ProgramAction &Action = loadAcquire(LatestStubs[Signal]) == Stub
                              ? ProgramActions[Signal]
                              : Restored;
  sighandler_t Function =
      loadAcquire(Action.Flags) & SA_RESETHAND
          ? __atomic_exchange_n(&Action.Function, SIG_DFL, __ATOMIC_ACQ_REL)
          : loadAcquire(Action.Function);
  if (Function == SIG_DFL)
    return dieOf(Signal, Info, Context);
  // A test framework's handler reports the crash, and then raises it again.
  if (!WasSent)
    recordBadAccess(*Info);
  if (Function != SIG_IGN)
    callHandler(Function, Signal, Info, Context);
}

[[gnu::noinline]] void onSignal(int Signal, siginfo_t *Info, void *Interrupted,
                                size_t Stub) {
  auto &Context = *static_cast<ucontext_t *>(Interrupted);
  if (isFault(Signal))
    onFault(Signal, Info, Context, Stub);
  else
    callHandler(StubActions[Stub].Function, Signal, Info, Context);
}

bool isOurHandler(const struct sigaction &Action) {
  return stubOf(Action) < StubCount;
}

/// An ignored fault is left to the kernel, so that it stays so across `exec`.
void updateHandlesFaults() {
  storeRelease(LstraceHandlesFaults,
               !loadAcquire(HasStoppedHandling) &&
                   loadAcquire(ProgramActions[SIGSEGV].Function) != SIG_IGN &&
                   loadAcquire(ProgramActions[SIGBUS].Function) != SIG_IGN);
}

/// Notes the program's action, and turns it into the one for the kernel.
void adopt(int Signal, struct sigaction &Action, bool WasFound) {
  if (isOurHandler(Action))
    return;
  ProgramActions[Signal].WasFound = WasFound;
  bool IsDefault = Action.sa_handler == SIG_DFL;
  bool IsIgnored = Action.sa_handler == SIG_IGN;
  storeRelease(ProgramActions[Signal].Flags, Action.sa_flags);
  if (!isFault(Signal) && (IsDefault || IsIgnored))
    return;
  storeRelease(ProgramActions[Signal].Function, Action.sa_handler);
  if (IsIgnored)
    return updateHandlesFaults();
  size_t Stub = stubFor({Action.sa_handler, Action.sa_flags, WasFound});
  storeRelease(LatestStubs[Signal], Stub);
  if (Stub == StubCount)
    return stopHandlingFaults();
  Action.sa_sigaction = Stubs.Functions[Stub];
  Action.sa_flags |= SA_SIGINFO | (IsDefault ? SA_RESTART : 0);
  if (isFault(Signal))
    Action.sa_flags &= ~SA_RESETHAND;
}

/// The reverse: turns the kernel's action into the one that the program set.
void disguise(struct sigaction &Action, ProgramAction Asked) {
  bool WasReset =
      Action.sa_handler == SIG_DFL && Action.sa_flags & SA_RESETHAND;
  if (isOurHandler(Action))
    Action.sa_handler = Asked.Function;
  else if (!WasReset)
    return;
  int Hidden = Asked.WasFound ? ~0 : OverriddenFlags;
  Action.sa_flags = (Action.sa_flags & ~Hidden) | (Asked.Flags & Hidden);
}

/// For copies of the program's arguments, which cannot fault.
int exchangeCopies(int Signal, struct sigaction *New, struct sigaction &Old) {
  SignalsBlocked Blocked;
  // A vfork child has actions of its own, but its parent's memory.
  bool Adopts = New && !TheProcess.isBorrowed();
  Locked Actions(Lock::Actions);
  ProgramAction Before = {loadAcquire(ProgramActions[Signal].Function),
                          ProgramActions[Signal].Flags,
                          ProgramActions[Signal].WasFound};
  size_t StubBefore = LatestStubs[Signal];
  if (Adopts)
    adopt(Signal, *New, /*WasFound=*/false);
  if (LibcAction(Signal, New, &Old))
    return -1;
  size_t Stub = stubOf(Old);
  disguise(Old, Stub == StubCount || Stub == StubBefore ? Before
                                                        : StubActions[Stub]);
  updateHandlesFaults();
  return 0;
}

/// Another thread may be in the middle of libc's own sigaction. If its action
/// lands between the read and the write here, that one is adopted instead.
void takeOverHandler(int Signal) {
  struct sigaction Action, Replaced;
  if (LibcAction(Signal, nullptr, &Action))
    return;
  for (sighandler_t InPlace = Action.sa_handler;;) {
    adopt(Signal, Action, /*WasFound=*/true);
    if (Action.sa_handler == InPlace)
      return;
    if (LibcAction(Signal, &Action, &Replaced))
      return stopHandlingFaults();
    if (Replaced.sa_handler == InPlace)
      return;
    InPlace = Action.sa_handler;
    copyBytes(&Action, &Replaced, sizeof Action);
  }
}

} // namespace

void takeOverHandlers() {
  SignalsBlocked Blocked;
  Locked Actions(Lock::Actions);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    takeOverHandler(Signal);
  updateHandlesFaults();
}

int exchangeAction(int Signal, const struct sigaction *New,
                   struct sigaction *Old) {
  if (Signal <= 0 || Signal >= NSIG)
    return LibcAction(Signal, New, Old);
  struct sigaction Wanted, Before;
  if (New)
    copyBytes(&Wanted, New, sizeof Wanted);
  if (exchangeCopies(Signal, New ? &Wanted : nullptr, Before))
    return -1;
  if (Old)
    copyBytes(Old, &Before, sizeof Before);
  return 0;
}

void stopHandlingFaults() {
  storeRelease(HasStoppedHandling, true);
  updateHandlesFaults();
}

bool checkFaultHandlers() {
  for (int Signal : (int[]){SIGSEGV, SIGBUS}) {
    // The kernel's form of an action starts with its handler.
    Handler Found[4] = {Stubs.Functions[0]};
    systemCall(SYS_rt_sigaction, Signal, 0, Found, sizeof(SignalSet));
    if (stubAt(reinterpret_cast<uintptr_t>(Found[0])) == StubCount)
      stopHandlingFaults();
  }
  return loadAcquire(LstraceHandlesFaults);
}

} // namespace lstrace::runtime

// The runtime's side of libc's calls that fork with no handlers, exit at once,
// close descriptors or protect memory, and of `syscall`, which does anything.
#include "Exit.h"
#include "Process.h"
#include "SealedMemory.h"
#include "format/Hooks.h"
#include "interposing/Libc.h"
#include "signals/Handlers.h"
#include "signals/Masks.h"

#include <errno.h>
#include <linux/sched.h>
#include <unistd.h>

namespace lstrace::runtime {
namespace {

/// `Fork` returns in the parent, and perhaps in the child.
template <typename Call> auto aroundFork(Call Fork) {
  format::LSTRACE_HOOK(before_fork)();
  auto Result = Fork();
  format::LSTRACE_HOOK(after_fork)();
  return Result;
}

pid_t forkWithoutHandlers() { return aroundFork(original<"_Fork", pid_t()>()); }

int cloneProcess(int (*Function)(void *), void *Stack, int Flags,
                 void *Argument, pid_t *ParentId, void *Storage,
                 pid_t *ChildId) {
  auto *Clone = original<"clone", decltype(cloneProcess)>();
  revealMask();
  if (Flags & CLONE_VM || !Function)
    return Clone(Function, Stack, Flags, Argument, ParentId, Storage, ChildId);
  struct Start {
    int (*Function)(void *);
    void *Argument;
  } Child = {Function, Argument};
  auto BeginChild = [](void *Opaque) {
    format::LSTRACE_HOOK(after_fork)();
    auto *Child = static_cast<Start *>(Opaque);
    int Status = Child->Function(Child->Argument);
    noteExit(Status);
    return Status;
  };
  return aroundFork([&] {
    return Clone(BeginChild, Stack, Flags, &Child, ParentId, Storage, ChildId);
  });
}

void beforeExit(uintptr_t Status, uintptr_t) { noteExit(int(Status)); }
void beforeQuickExit(uintptr_t Status, uintptr_t) {
  noteQuickExit(int(Status));
}

// A daemon closes descriptors that it does not know, and then loses the right
// to open the trace again. Untraced, it would find that one closed already.
int closeOne(int Descriptor) {
  return original<"close", int(int)>()(
      TheProcess.File.isOpenAs(Descriptor) ? -1 : Descriptor);
}

int closeRange(unsigned First, unsigned Last, int Flags) {
  auto *Close = original<"close_range", decltype(closeRange)>();
  unsigned Ours = TheProcess.File.lastDescriptor();
  if (Ours < First || Ours > Last || !TheProcess.File.isOpenAs(int(Ours)))
    return Close(First, Last, Flags);
  if (First < Ours && Close(First, Ours - 1, Flags))
    return -1;
  return Ours < Last ? Close(Ours + 1, Last, Flags) : 0;
}

void closeFrom(int First) {
  if (closeRange(max(First, 0), UINT32_MAX, 0))
    original<"closefrom", void(int)>()(First);
}

int protect(void *Address, size_t Size, int Access) {
  noteProtection(Address, Size, Access);
  return original<"mprotect", decltype(protect)>()(Address, Size, Access);
}

/// Whether the child gets its own memory, and returns from the call.
bool isForkCall(long Number, long First, long Second) {
#ifdef SYS_fork
  if (Number == SYS_fork)
    return true;
#endif
  if (Number == SYS_clone)
    return !(First & CLONE_VM) && !Second;
  const auto *Arguments = reinterpret_cast<const clone_args *>(First);
  return Number == SYS_clone3 && Second >= CLONE_ARGS_SIZE_VER0 && Arguments &&
         !(Arguments->flags & CLONE_VM) && !Arguments->stack;
}

void beforeSystemCall(uintptr_t Number, uintptr_t First) {
  switch (Number) {
  case SYS_rt_sigaction:
    stopHandlingFaults();
    return revealMask();
  case SYS_rt_sigprocmask:
  case SYS_rt_sigsuspend:
  case SYS_pselect6:
  case SYS_ppoll:
  case SYS_epoll_pwait:
  case SYS_epoll_pwait2:
  case SYS_clone:
  case SYS_clone3:
  case SYS_execve:
  case SYS_execveat:
    return revealMask();
  case SYS_exit_group:
    return noteExit(int(First));
  default:
    return;
  }
}

long anySystemCall(long Number, long A, long B, long C, long D, long E,
                   long F) {
  auto *Call = original<"syscall", decltype(anySystemCall)>();
  beforeSystemCall(Number, A);
  if (isForkCall(Number, A, B))
    return aroundFork([&] { return Call(Number, A, B, C, D, E, F); });
  if (Number == SYS_close_range)
    return closeRange(A, B, int(C));
  if (Number == SYS_close && TheProcess.File.isOpenAs(int(A)))
    A = -1;
  if (Number == SYS_mprotect)
    noteProtection(reinterpret_cast<void *>(A), B, int(C));
  [[clang::musttail]] return Call(Number, A, B, C, D, E, F);
}

} // namespace

void replaceProcessCalls(Interposer &Calls) {
  Calls.replace<"_Fork">(forkWithoutHandlers);
  Calls.replace<"clone">(cloneProcess);
  Calls.replace<"close">(closeOne);
  Calls.replace<"close_range">(closeRange);
  Calls.replace<"closefrom">(closeFrom);
  Calls.replace<"mprotect">(protect);
  Calls.replace<"syscall">(anySystemCall);
  Calls.precede<"_exit", beforeExit>();
  Calls.precede<"_Exit", beforeExit>();
  Calls.precede<"quick_exit", beforeQuickExit>();
}

} // namespace lstrace::runtime

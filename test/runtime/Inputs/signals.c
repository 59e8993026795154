// Uses signals in many ways, each in a child of its own, and prints all that it
// can observe. Between the steps, the runtime reads good and bad addresses.
#define _GNU_SOURCE
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

void look(const char *Text);
int descend(int Depth);
long copyOut(const void *From);

static char *Good, *Sealed, *Truncated;
static sigset_t All, None;
static sigjmp_buf Recovery;
static char *Self;

static void lookAround(void) {
  look(Sealed);
  look(Truncated);
  look(Good);
}

static unsigned long bitsOf(const sigset_t *Set) {
  return *(const unsigned long *)Set & 0x7fffffff;
}

static void showMask(const char *Where) {
  sigset_t Mask, Pending;
  lookAround();
  pthread_sigmask(SIG_BLOCK, NULL, &Mask);
  sigpending(&Pending);
  printf("%s: mask %lx, pending %lx\n", Where, bitsOf(&Mask), bitsOf(&Pending));
  lookAround();
}

static void describe(int Signal, siginfo_t *Info, void *Context) {
  printf("signal %d, code %d, at sealed %d, context %lx\n", Signal,
         Info->si_code, Info->si_code > 0 && Info->si_addr == Sealed,
         bitsOf(&((ucontext_t *)Context)->uc_sigmask));
  showMask("handler");
}

static void plainHandler(int Signal) { showMask("plain handler"); }

static void showAction(int Signal) {
  struct sigaction Now;
  lookAround();
  sigaction(Signal, NULL, &Now);
  printf("action %d: %s, flags %x, mask %lx\n", Signal,
         Now.sa_handler == SIG_DFL        ? "default"
         : Now.sa_handler == SIG_IGN      ? "ignored"
         : Now.sa_handler == plainHandler ? "plain"
         : Now.sa_sigaction == describe   ? "describe"
                                          : "another",
         Now.sa_flags, bitsOf(&Now.sa_mask));
}

static void handle(int Signal, void (*Handler)(int, siginfo_t *, void *),
                   int Flags, sigset_t Mask) {
  struct sigaction Action = {
      .sa_sigaction = Handler, .sa_flags = SA_SIGINFO | Flags, .sa_mask = Mask};
  sigaction(Signal, &Action, NULL);
  lookAround();
}

static void setMask(sigset_t Mask) {
  sigprocmask(SIG_SETMASK, &Mask, NULL);
  lookAround();
}

static void crash(void) { *(volatile char *)Sealed = 1; }

static void actions(void) {
  for (int *Signal = (int[]){SIGSEGV, SIGBUS, SIGUSR1, 0}; *Signal; ++Signal) {
    showAction(*Signal);
    printf("%d\n", signal(*Signal, plainHandler) == SIG_DFL);
    showAction(*Signal);
    siginterrupt(*Signal, 1);
    printf("%d\n", signal(*Signal, plainHandler) == plainHandler);
    showAction(*Signal);
    sysv_signal(*Signal, plainHandler);
    showAction(*Signal);
    raise(*Signal);
    showAction(*Signal);
    printf("%d\n", sigset(*Signal, SIG_HOLD) == SIG_DFL);
    printf("%d\n", sigset(*Signal, plainHandler) == SIG_HOLD);
    showAction(*Signal);
    sigignore(*Signal);
    raise(*Signal);
    showAction(*Signal);
    handle(*Signal, describe, SA_NODEFER | SA_ONSTACK, All);
    showAction(*Signal);
  }
  printf("%d\n", signal(SIGKILL, plainHandler) == SIG_ERR);
  printf("%d\n", signal(1000, plainHandler) == SIG_ERR);
}

static void sent(void) {
  lookAround();
  kill(getpid(), SIGSEGV);
}

static void crashOnFile(void) { *(volatile char *)Truncated; }

static void oneShot(void) {
  handle(SIGSEGV, describe, SA_RESETHAND, None);
  crash();
}

static void ignoredCrash(void) {
  signal(SIGSEGV, SIG_IGN);
  lookAround();
  crash();
}

static void blockedCrash(void) {
  handle(SIGSEGV, describe, 0, None);
  setMask(All);
  crash();
}

static void blockedAndSent(void) {
  handle(SIGSEGV, describe, 0, None);
  setMask(All);
  raise(SIGSEGV);
  showMask("raised");
  setMask(None);
  setMask(All);
  kill(getpid(), SIGBUS);
  showMask("killed");
  siginfo_t Info;
  printf("%d\n", sigwaitinfo(&All, &Info));
  printf("%d\n", Info.si_pid == getpid());
  showMask("taken");
}

static void *worker(void *Unused) {
  showMask("worker");
  return NULL;
}

static void inherited(void) {
  char *Arguments[] = {Self, "child", NULL};
  pthread_t Worker;
  pid_t Child;
  setMask(All);
  pthread_create(&Worker, NULL, worker, NULL);
  pthread_join(Worker, NULL);
  lookAround();
  posix_spawn(&Child, Self, NULL, NULL, Arguments, environ);
  wait(NULL);
  lookAround();
  if (!vfork()) {
    signal(SIGSEGV, SIG_IGN);
    execv(Self, Arguments);
  }
  wait(NULL);
  showMask("parent");
  showAction(SIGSEGV);
  execl(Self, Self, "child", "1", "2", "3", "4", "5", "last", NULL);
}

static void handlersMasks(void) {
  sigset_t AllButOne = All;
  sigdelset(&AllButOne, SIGUSR1);
  handle(SIGUSR1, describe, 0, All);
  raise(SIGUSR1);
  handle(SIGUSR1, describe, 0, None);
  setMask(AllButOne);
  raise(SIGUSR1);
  setMask(All);
  raise(SIGUSR1);
  sigsuspend(&None);
  showMask("suspended");
  raise(SIGUSR1);
  ppoll(NULL, 0, NULL, &None);
  showMask("polled");
}

static void blockOnReturn(int Signal, siginfo_t *Info, void *Context) {
  sigaddset(&((ucontext_t *)Context)->uc_sigmask, SIGSEGV);
  lookAround();
}

static void editedContext(void) {
  handle(SIGUSR1, blockOnReturn, 0, None);
  raise(SIGUSR1);
  showMask("returned");
}

static void recover(int Signal, siginfo_t *Info, void *Context) {
  lookAround();
  siglongjmp(Recovery, 1);
}

static void jumps(void) {
  handle(SIGSEGV, recover, 0, All);
  for (int Round = 0; Round < 2; ++Round)
    if (!sigsetjmp(Recovery, Round == 0))
      crash();
    else
      showMask("recovered");
  setMask(All);
  if (!sigsetjmp(Recovery, 1)) {
    setMask(None);
    siglongjmp(Recovery, 1);
  }
  showMask("jumped");
}

static ucontext_t Main, Fiber;

static void fiber(void) {
  showMask("fiber");
  swapcontext(&Fiber, &Main);
  showMask("fiber again");
}

static void fibers(void) {
  static char Stack[1 << 16];
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){.ss_sp = Stack, .ss_size = sizeof Stack};
  Fiber.uc_link = &Main;
  makecontext(&Fiber, fiber, 0);
  setMask(All);
  for (int Round = 0; Round < 2; ++Round) {
    swapcontext(&Main, &Fiber);
    showMask("main");
  }
}

static void overflowed(int Signal, siginfo_t *Info, void *Context) {
  stack_t Stack;
  sigaltstack(NULL, &Stack);
  printf("on the other stack: %d\n", Stack.ss_flags);
  recover(Signal, Info, Context);
}

static void *overflowOften(void *Unused) {
  static char Stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = Stack, .ss_size = sizeof Stack}, NULL);
  for (int Round = 0; Round < 20; ++Round)
    if (!sigsetjmp(Recovery, 1))
      descend(0);
  return NULL;
}

static void overflow(void) {
  pthread_attr_t Small;
  pthread_t Worker;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, 1 << 18);
  handle(SIGSEGV, overflowed, SA_ONSTACK, None);
  pthread_create(&Worker, &Small, overflowOften, NULL);
  pthread_join(Worker, NULL);
}

static struct sigaction Earlier;

static void report(int Signal, siginfo_t *Info, void *Context) {
  Earlier.sa_sigaction(Signal, Info, Context);
  signal(Signal, SIG_DFL);
  raise(Signal);
  showMask("raised again");
}

static void chained(void) {
  handle(SIGSEGV, describe, 0, None);
  sigaction(SIGSEGV, NULL, &Earlier);
  handle(SIGSEGV, report, 0, None);
  crash();
}

static volatile int Faults;

static void unseal(int Signal, siginfo_t *Info, void *Context) {
  ++Faults;
  mprotect(Sealed, 4096, PROT_READ | PROT_WRITE);
}

static void collector(void) {
  handle(SIGSEGV, unseal, 0, None);
  for (int Round = 0; Round < 100; ++Round) {
    lookAround();
    copyOut(Sealed);
    mprotect(Sealed, 4096, PROT_NONE);
  }
  printf("%d faults\n", Faults);
}

static void rawCalls(void) {
  lookAround();
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &All, NULL, 8);
  showMask("raw");
  syscall(SYS_rt_sigaction, SIGSEGV, (long[4]){0}, NULL, 8);
  setMask(None);
  showAction(SIGSEGV);
}

#define WAY(Name) {#Name, Name}
static const struct {
  const char *Name;
  void (*Run)(void);
} Ways[] = {WAY(actions),       WAY(crash),          WAY(sent),
            WAY(crashOnFile),   WAY(oneShot),        WAY(ignoredCrash),
            WAY(blockedCrash),  WAY(blockedAndSent), WAY(inherited),
            WAY(handlersMasks), WAY(editedContext),  WAY(jumps),
            WAY(fibers),        WAY(overflow),       WAY(chained),
            WAY(collector),     WAY(rawCalls)};

int main(int Count, char **Arguments) {
  Self = Arguments[0];
  setbuf(stdout, NULL);
  sigfillset(&All);
  Good = strcpy(mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                "good");
  Sealed = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Truncated = mmap(NULL, 4096, PROT_READ, MAP_SHARED, memfd_create("", 0), 0);
  if (Count > 1) {
    showMask(Arguments[Count - 1]);
    showAction(SIGSEGV);
    return 0;
  }
  for (size_t Way = 0; Way < sizeof Ways / sizeof *Ways; ++Way) {
    printf("== %s\n", Ways[Way].Name);
    int Status;
    if (!fork()) {
      lookAround();
      Ways[Way].Run();
      _exit(0);
    }
    wait(&Status);
    printf("status %d, signal %d\n", WEXITSTATUS(Status), WTERMSIG(Status));
  }
}

// With keep=failure, only a process that exits with status 0 leaves no trace.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang -O2 %s -o dynamic && %lstrace-clang -O2 -static %s -o static
// RUN: prlimit --core=0 env LSTRACE_OPTIONS=keep=failure ./dynamic | FileCheck %s
// RUN: prlimit --core=0 env LSTRACE_OPTIONS=keep=failure ./static | FileCheck %s
// RUN: ls *.lstrace | count 10
//
// A short process takes little of the disk, whatever the ring's size.
// RUN: env LSTRACE_OPTIONS=output=short:size=1G ./dynamic short
// RUN: du -k short | awk '$1 <= 64' | count 1
// RUN: %lstrace show --json short | grep '"path":"Step"' | count 101
#define _GNU_SOURCE
#include <errno.h>
#include <lstrace/lstrace.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

LSTRACE __attribute__((noinline)) static void work(void) {
  for (int Step = 0; Step < 100; ++Step)
    __asm__ volatile("");
}

static int CrashesLate;
__attribute__((destructor)) static void finish(void) {
  if (CrashesLate)
    abort();
}

static void killed(int Unused) { raise(SIGKILL); }
static void lateCrash(int Status) { CrashesLate = 1, exit(Status); }
static void borrowed(int Status) {
  if (!vfork())
    _exit(0);
  _exit(Status);
}

static void try(const char *Name, void (*End)(int), int Status) {
  pid_t Child = fork();
  if (!Child)
    work(), End(Status);
  wait(NULL);
  char Trace[64];
  sprintf(Trace, "%s.%d.lstrace", program_invocation_short_name, Child);
  dprintf(1, "%s %d: %s\n", Name, Status,
          access(Trace, F_OK) ? "gone" : "kept");
}
#define TRY(End, Status) try(#End, End, Status)

int main(int Count, char **Arguments) {
  work();
  if (Count > 1)
    return 0;
  TRY(exit, 0);       // CHECK: exit 0: gone
  TRY(exit, 3);       // CHECK: exit 3: kept
  TRY(exit, 256);     // CHECK: exit 256: gone
  TRY(_exit, 0);      // CHECK: _exit 0: gone
  TRY(_Exit, 0);      // CHECK: _Exit 0: gone
  TRY(_exit, 1);      // CHECK: _exit 1: kept
  TRY(quick_exit, 0); // CHECK: quick_exit 0: gone
  TRY(killed, 0);     // CHECK: killed 0: kept
  TRY(lateCrash, 0);  // CHECK: lateCrash 0: kept
  TRY(borrowed, 1);   // CHECK: borrowed 1: kept
}

// A signal handler jumps out of a function that makes no call. A jump to
// untraced code leaves its calls open, and the caller goes on.
// RUN: %check-case %s
// EVENTS read_from: ["enter", "unwind", "enter", "return"]
// EVENTS on_fault: ["enter", "unwind"]
// RETURNS probe: [-1, 5]
// EVENTS abandoned: ["enter"]
// VALUES outer stage: [1, 2]
// EVENTS outer: ["enter", "return"]
#define _DEFAULT_SOURCE
#include <lstrace/lstrace.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static sigjmp_buf recovery;

LSTRACE static void on_fault(int number) { siglongjmp(recovery, number); }
LSTRACE static int read_from(volatile int *place) { return *place; }

LSTRACE static int probe(volatile int *place) {
  if (sigsetjmp(recovery, 1))
    return -1;
  return read_from(place);
}

LSTRACE static void abandoned(void) { siglongjmp(recovery, 1); }

static void untraced(void) {
  if (!sigsetjmp(recovery, 0))
    abandoned();
}

LSTRACE static int outer(void) {
  int stage = 1;
  untraced();
  stage = 2;
  return stage;
}

int main(void) {
  signal(SIGSEGV, on_fault);
  volatile int five = 5;
  volatile int *volatile wild = NULL;
  printf("%d\n", probe(wild));
  printf("%d\n", probe(&five));
  printf("%d\n", outer());
  return 0;
}

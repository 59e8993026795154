// Calls that share a reading of the clock still show the time that has passed
// in them, wherever it went. Each check is a lower bound, so load cannot fail
// it.
// RUN: %lstrace-clang -O2 -pthread --lstrace-all %s -o %t && rm -f %t.trace
// RUN: env LSTRACE_OPTIONS=output=%t.trace:mode=all %t
// RUN: %lstrace show --json %t.trace | %python %S/Inputs/times.py | FileCheck %s
#include <lstrace/lstrace.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))

LSTRACE_SKIP NOINLINE static void rest(void) {
  nanosleep(&(struct timespec){0, 20000000}, NULL);
}

NOINLINE int quick(int Value) { return Value + 1; }

// CHECK: slowByCall lasts
NOINLINE static int slowByCall(int Rests) {
  if (Rests)
    rest();
  return quick(Rests);
}

// CHECK-NEXT: slowByCallee lasts
static int slowByCallee(int Rests) { return slowByCall(Rests) + 1; }

LSTRACE_SKIP static unsigned long churn(unsigned long State) {
  for (long Step = 0; Step < 60000000; ++Step)
    State = State * State + 1;
  return State;
}

// CHECK-NEXT: slowBySilentLoop lasts
NOINLINE static unsigned long slowBySilentLoop(int Seed) { return churn(Seed); }

// CHECK-NEXT: lateCallback follows a rest
// CHECK-NEXT: lateCallback follows a rest
NOINLINE int lateCallback(int Value) { return Value + 2; }

LSTRACE_SKIP NOINLINE static int library(int Value) {
  rest();
  Value = lateCallback(Value);
  rest();
  return lateCallback(Value);
}

static atomic_int Turn;
static int ping(int Number) { return Number; }

// CHECK: 2000 pings are in order
static void *play(void *Side) {
  for (int Number = Side != NULL; Number < 2000; Number += 2) {
    while (Turn != Number)
      sched_yield();
    Turn = ping(Number) + 1;
  }
  return NULL;
}

int main(int Count, char **Arguments) {
  unsigned long Sum = slowByCallee(Count) + slowBySilentLoop(Count);
  Sum += library(Count);
  pthread_t Other;
  pthread_create(&Other, NULL, play, Arguments);
  play(NULL);
  pthread_join(Other, NULL);
  return Sum == 0;
}

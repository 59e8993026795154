// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t
// RUN: rm -f %t.a %t.b && env LSTRACE_OPTIONS=output=%t.a KEY=1 %t
// RUN: env LSTRACE_OPTIONS=output=%t.b %t

// "back in" is for fibers, and there are none.
// RUN: %lstrace show %t.a --where 'key == 7' --depth 0 | FileCheck %s --implicit-check-not='back in'
// CHECK: inner(key=7)
// CHECK: still in main()

// Where two runs part at a call, `diff` gives the line that made it.
// RUN: not %lstrace diff %t.a %t.b | FileCheck %s --check-prefix=DIFF

// What is made from a trace is as private as the trace.
// RUN: %lstrace pack %t.a -o %t.pack && %lstrace export --format=html %t.a -o %t.html
// RUN: stat -c %%a %t.pack %t.html | FileCheck %s --check-prefix=MODE
// MODE-COUNT-2: 600

#include <stdlib.h>

int state;
static int inner(int key) { return key; }
static int middle(void) { return inner(7) + 1; }
static void openDoor(void) { state = 1; }
static void lockDoor(void) { state = 2; }

int main(void) {
  int total = middle();
  int key = 7;
  if (getenv("KEY"))
    // DIFF: main()  callers.c:[[#@LINE+1]]
    openDoor();
  else
    // DIFF: main()  callers.c:[[#@LINE+1]]
    lockDoor();
}

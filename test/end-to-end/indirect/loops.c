// What a loop cannot change is not compared in it, and the events stay.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=--lstrace-prune=0 %s
// RUN: %clang -O2 %emit-ir %s | %instrument | FileCheck %s
// VALUES fills squares: [[0, 0, 0], [0, 0, 0], [0, 1, 0], [0, 1, 4], [0, 2, 4]]
// VALUES counts total: [0, 0, 1, 3, 4]
// VALUES stashes total: [0, 1, 2]
#include <lstrace/lstrace.h>

static int *stashed;

static void stash(int *kept) { stashed = kept; }
static void bumpStashed(void) { ++*stashed; }

// The array's watch catches up once, after the loop.
// CHECK-LABEL: define {{.*}} @fills(
// CHECK: {{^}}for.cond.cleanup:
// CHECK-NEXT: @__lstrace_v3_refresh(ptr %lstrace.watch.squares, ptr {{.*}}%squares, i64 12)
// CHECK-NOT: @__lstrace_{{v3_refresh|log_change}}
// CHECK: call void @stash(
LSTRACE void fills(void) {
  int squares[3] = {};
  for (int i = 0; i < 3; ++i)
    squares[i] = i * i;
  stash(&squares[1]);
  bumpStashed();
}

// Nothing has the variable's address while the loop runs.
// CHECK-LABEL: define {{.*}} @counts(
// CHECK-NOT: @__lstrace_log_scalar_change
// CHECK: {{^}}for.end:
// CHECK: @__lstrace_log_scalar_change
LSTRACE void counts(void) {
  int total = 0;
  for (int i = 0; i < 3; ++i) {
    total += i;
    bumpStashed();
  }
  stash(&total);
  bumpStashed();
}

// An address that is given away late in one turn is known early in the next.
LSTRACE void stashes(void) {
  int total = 0;
  for (int i = 0; i < 3; ++i) {
    if (i)
      bumpStashed();
    stash(&total);
  }
}

int main(void) {
  static int elsewhere;
  fills();
  stash(&elsewhere);
  counts();
  stashes();
}

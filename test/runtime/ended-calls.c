// A chunk in which only ended calls ran is not scanned for last values. That
// misses no store between such calls, in a caller that is still open.
// RUN: %lstrace-clang --lstrace-all -O2 %s -o %t
// RUN: bash -ec 'for Depth in 12 14 20; do rm -f %t.lstrace; \
// RUN:   LSTRACE_OPTIONS=output=%t.lstrace:size=8M not --crash %t $Depth; \
// RUN:   %lstrace stack --json %t.lstrace | FileCheck %s; done'
#include <signal.h>
#include <stdlib.h>

__attribute__((noinline)) static int branch(int N) {
  return N < 2 ? N : branch(N - 1) + branch(N - 2);
}

// CHECK: "function":"serve"
// CHECK-DAG: "First":101
// CHECK-DAG: "Second":202
// CHECK-DAG: "Third":303
// CHECK-DAG: "Fourth":404
__attribute__((noinline)) static void serve(int Depth) {
  int First = 0, Second = 0, Third = 0, Fourth = 0;
  for (int Round = 0; Round < 2000; ++Round) {
    branch(Round < 450 ? Depth + Round % 3 : 12);
    if (Round == 101)
      First = Round;
    if (Round == 202)
      Second = Round;
    if (Round == 303)
      Third = Round;
    if (Round == 404)
      Fourth = Round;
  }
  raise(SIGKILL);
}

// CHECK: "function":"main"
// CHECK-SAME: "Port":617
int main(int Count, char **Arguments) {
  branch(12);
  int Port = 617;
  branch(12);
  serve(atoi(Arguments[1]));
  return Port;
}

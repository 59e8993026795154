// The trace is complete even when the process kills itself with SIGKILL.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES count_down left: [3, 2, 1, 0]
// LAST count_down total: 14
// EVENTS count_down: ["enter"]
// RETURNS square: [9, 4, 1]
// STATUS: -9
#define _POSIX_C_SOURCE 200809L
#include <lstrace/lstrace.h>
#include <signal.h>
#include <stdio.h>

LSTRACE static int square(int n) { return n * n; }

LSTRACE static void count_down(int left) {
  int total = 0;
  while (left > 0) {
    total += square(left);
    --left;
  }
  printf("%d\n", total);
  fflush(stdout);
  raise(SIGKILL);
  total = -1;
  printf("%d\n", total);
}

int main(void) {
  count_down(3);
  return 0;
}

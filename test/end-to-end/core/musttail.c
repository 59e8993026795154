// Guaranteed tail calls stay tail calls, and their callers still log a return.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// EVENTS start: ["enter", "return"]
// VALUES start n: [500, 1000]
// LAST sum_down n: 0
// LAST sum_down total: 500500
// EVENTS finish: ["enter", "return"]
// RETURNS finish: [500500]
#include <lstrace/lstrace.h>
#include <stdint.h>
#include <stdio.h>

static int stack_grew;

__attribute__((noinline)) static void watch_stack(void) {
  static intptr_t first;
  intptr_t here = (intptr_t)__builtin_frame_address(0);
  if (!first)
    first = here;
  stack_grew |= first - here > 4096;
}

LSTRACE static int finish(int n, int total) { return n + total; }

LSTRACE static int sum_down(int n, int total) {
  watch_stack();
  if (n == 0) {
    __attribute__((musttail)) return finish(n, total);
  }
  total += n;
  __attribute__((musttail)) return sum_down(n - 1, total);
}

LSTRACE static int start(int n, int total) {
  n *= 2;
  __attribute__((musttail)) return sum_down(n, total);
}

int main(void) {
  int total = start(500, 0);
  printf("%d, stack grew: %d\n", total, stack_grew);
  return 0;
}

// Fibers that share a thread keep their own calls, and switching is no unwind.
// RUN: %check-case %s
// EACH-CALL count value: [[1, 2, 3], [10, 20, 30]]
// EVENTS count: ["enter", "enter", "return", "return"]
// RETURNS count: [3, 30]
// VALUES schedule turn: [0, 1, 2, 3, 4, 5, 6]
// EVENTS schedule: ["enter", "return"]
#define _GNU_SOURCE
#include <lstrace/lstrace.h>
#include <stdio.h>
#include <ucontext.h>

static ucontext_t scheduler;
static ucontext_t fibers[2];
static _Alignas(16) char stacks[2][64 * 1024];
static int current;

LSTRACE static int count(int step) {
  int value = step;
  for (int i = 0; i < 2; ++i) {
    swapcontext(&fibers[current], &scheduler);
    value += step;
  }
  return value;
}

static void fiber_main(void) { printf("%d\n", count(current ? 10 : 1)); }

static void prepare(int index) {
  getcontext(&fibers[index]);
  fibers[index].uc_stack.ss_sp = stacks[index];
  fibers[index].uc_stack.ss_size = sizeof stacks[index];
  fibers[index].uc_link = &scheduler;
  makecontext(&fibers[index], fiber_main, 0);
}

LSTRACE static void schedule(void) {
  for (int turn = 0; turn < 6; ++turn) {
    current = turn % 2;
    swapcontext(&scheduler, &fibers[current]);
  }
}

int main(void) {
  prepare(0);
  prepare(1);
  schedule();
  return 0;
}

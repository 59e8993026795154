// A fiber keeps its calls as it moves between threads.
// RUN: %check-case %s
// EACH-CALL travel stop: [[0, 1, 2, 3, 4]]
// EVENTS travel: ["enter", "return"]
// EACH-CALL carry leg: [[0], [1], [2], [3], [4]]
// RETURNS carry: [null, null, null, null, null]
#define _GNU_SOURCE
#include <lstrace/lstrace.h>
#include <pthread.h>
#include <ucontext.h>

static ucontext_t fiber;
static ucontext_t carrier;
static _Alignas(16) char stack[64 * 1024];
static int legs;

LSTRACE static void travel(void) {
  for (int stop = 0; stop < 4; ++stop)
    swapcontext(&fiber, &carrier);
}

LSTRACE static void *carry(void *unused) {
  __attribute__((unused)) int leg = legs++;
  swapcontext(&carrier, &fiber);
  return unused;
}

int main(void) {
  getcontext(&fiber);
  fiber.uc_stack.ss_sp = stack;
  fiber.uc_stack.ss_size = sizeof stack;
  fiber.uc_link = &carrier;
  makecontext(&fiber, travel, 0);
  while (legs < 5) {
    pthread_t thread;
    pthread_create(&thread, NULL, carry, NULL);
    pthread_join(thread, NULL);
  }
  return 0;
}

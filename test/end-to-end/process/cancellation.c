// C frames have no landing pads, yet they unwind when their thread is cancelled
// or exits. Recording is no cancellation point.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=-fexceptions %s
// EVENTS cancelled: ["enter", "unwind"]
// LAST cancelled step: 30000
// EVENTS leave: ["enter", "unwind"]
// EVENTS exits: ["enter", "unwind"]
#include <lstrace/lstrace.h>
#include <pthread.h>
#include <stdio.h>

LSTRACE static void *cancelled(void *unused) {
  pthread_cancel(pthread_self());
  for (int step = 0; step < 30000; ++step)
    __asm__ volatile("");
  pthread_testcancel();
  return unused;
}

LSTRACE static void leave(void) { pthread_exit(NULL); }

LSTRACE static void *exits(void *unused) {
  leave();
  return unused;
}

int main(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, cancelled, NULL);
  pthread_join(thread, &result);
  printf("%d\n", result == PTHREAD_CANCELED);
  pthread_create(&thread, NULL, exits, NULL);
  pthread_join(thread, NULL);
  return 0;
}

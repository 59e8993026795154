// A traced signal handler runs in the middle of a traced function.
// RUN: %check-case %s
// EVENTS on_signal: ["enter", "return", "enter", "return"]
// VALUES on_signal count: [1, 2]
// VALUES on_signal first_kind: [true, false]
// EVENTS run: ["enter", "return"]
// VALUES run seen: [0, 1, 2]
#define _POSIX_C_SOURCE 200809L
#include <lstrace/lstrace.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

static volatile sig_atomic_t delivered;
static volatile sig_atomic_t last_was_first_kind;

LSTRACE static void on_signal(int number) {
  int count = delivered + 1;
  bool first_kind = number == SIGUSR1;
  delivered = count;
  last_was_first_kind = first_kind;
}

LSTRACE static int run(void) {
  int seen = delivered;
  raise(SIGUSR1);
  seen = delivered;
  raise(SIGUSR2);
  seen = delivered;
  return seen;
}

int main(void) {
  struct sigaction action = {.sa_handler = on_signal};
  sigemptyset(&action.sa_mask);
  sigaction(SIGUSR1, &action, NULL);
  sigaction(SIGUSR2, &action, NULL);
  int seen = run();
  printf("%d %d\n", seen, last_was_first_kind);
  return 0;
}

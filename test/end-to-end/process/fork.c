// A forked child records its own stores and does not repeat its parent's.
// RUN: %check-case %s
// VALUES split value: [1, 2, 3, 20]
// VALUES work input: [3, 20]
// RETURNS work: [4, 21]
// EVENTS work: ["enter", "return", "enter", "return"]
// VALUES split child_code: [21]
#define _POSIX_C_SOURCE 200809L
#include <lstrace/lstrace.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

LSTRACE static int work(int input) { return input + 1; }

LSTRACE static void split(void) {
  int value = 1;
  value = 2;
  pid_t child = fork();
  if (child == 0) {
    value *= 10;
    _exit(work(value));
  }
  int status = 0;
  waitpid(child, &status, 0);
  int child_code = WEXITSTATUS(status);
  ++value;
  printf("%d %d\n", work(value), child_code);
}

int main(void) {
  split();
  return 0;
}

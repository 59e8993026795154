// An array that is too long to compare has perhaps changed only during a call
// that can reach it, whether or not the other comparisons are pruned.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=--lstrace-prune=0 %s
// ABSENT work context.digits
// VALUES work context.count: [1]
#include <lstrace/lstrace.h>
#include <unistd.h>

struct Context {
  int count;
  char scratch[1024];
  char digits[1040];
};

static void start(int *count) { *count = 1; }

LSTRACE static int work(void) {
  struct Context context;
  sleep(0);
  start(&context.count);
  return context.count;
}

int main(void) { return work() - 1; }

// The file of a process that is writing at full speed has no torn or repeated
// event, and none is missing without a gap.
// RUN: %lstrace-clang -O2 %s -o %t && rm -f %t.ring %t.all
// RUN: env LSTRACE_OPTIONS=output=%t.ring:size=1M %t '%lstrace show --json %t.ring' \
// RUN:   | %python %S/../support/check_counting.py
// RUN: env LSTRACE_OPTIONS=output=%t.all:mode=all %t '%lstrace show --json %t.all' \
// RUN:   | %python %S/../support/check_counting.py

#include <lstrace/lstrace.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_long progress;

static void pace(long count) {
  progress = count;
  for (volatile int spin = 0; spin < 300; ++spin)
    ;
}

LSTRACE static void *count_up(void *unused) {
  for (long count = 0;; ++count)
    pace(count);
}

int main(int argc, char **argv) {
  pthread_t writer;
  pthread_create(&writer, NULL, count_up, NULL);
  while (progress < 100000)
    ;
  return system(argv[1]) != 0;
}

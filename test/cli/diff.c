// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang -O0 --lstrace-all %s -o slow
// RUN: %lstrace-clang -O2 --lstrace-all %s -o fast
// RUN: env LSTRACE_OPTIONS=output=base ./slow

// Two builds, with other addresses, and with the threads in the other order.
// RUN: env LSTRACE_OPTIONS=output=swapped SWAP=1 ./fast
// RUN: %lstrace diff base swapped | FileCheck %s --check-prefix=SAME
// SAME: No difference in {{[0-9]+}} events.

// RUN: env LSTRACE_OPTIONS=output=skewed SWAP=1 SKEW=1 ./fast
// RUN: not %lstrace diff base skewed | FileCheck %s
// CHECK:      base: sum = 6 diff.c:{{[0-9]+}}, in work
// CHECK-NEXT:   work(rounds=5)
// CHECK-NEXT:     sum = 3
// CHECK-NEXT:     i = 3
// CHECK:      skewed: sum = 7
// RUN: not %lstrace diff base skewed --json | FileCheck %s --check-prefix=JSON
// JSON: {"same":false,"partial":false,"a":{"event":"store",{{.*}}"value":6,"stack":[{{.*}}"b":{{.*}}"value":7

// RUN: env LSTRACE_OPTIONS=output=short QUIT=1 ./fast
// RUN: not %lstrace diff short base | FileCheck %s --check-prefix=ENDS
// RUN: not %lstrace diff base short | FileCheck %s --check-prefix=ENDS
// ENDS:      short: no more events
// ENDS-NEXT:   main()

// RUN: env LSTRACE_OPTIONS=output=more EXTRA=1 ./fast
// RUN: not %lstrace diff base more | FileCheck %s --check-prefix=EXTRA
// RUN: not %lstrace diff more base | FileCheck %s --check-prefix=EXTRA
// EXTRA: base: no such thread or coroutine

#include <lstrace/lstrace.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

union Slot {
  void *pointer;
  long number;
};

static void work(int rounds) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i)
    sum += i + (i == 3 && getenv("SKEW"));
}

LSTRACE_SKIP static void *start(void *rounds) {
  work((long)rounds);
  return NULL;
}

LSTRACE_SKIP static void on_thread(long rounds) {
  pthread_t thread;
  pthread_create(&thread, NULL, start, (void *)rounds);
  pthread_join(thread, NULL);
}

int main(void) {
  void *address = malloc(1);
  uintptr_t bits = (uintptr_t)address;
  union Slot slot = {address}, copy = slot;
  on_thread(getenv("SWAP") ? 5 : 2);
  on_thread(getenv("SWAP") ? 2 : 5);
  if (getenv("EXTRA"))
    on_thread(1);
  if (getenv("QUIT"))
    exit(0);
  return 0;
}

// Another thread's write to a local is not credited to the call that came next.
// RUN: %lstrace-clang -O2 -pthread --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace history %t.lstrace main result | FileCheck %s --check-prefixes=CHECK,HISTORY
// RUN: %lstrace show %t.lstrace | FileCheck %s
// RUN: %lstrace show %t.lstrace --function main --depth 0 | FileCheck %s
// CHECK:        result 0 -> 42 by thread
// HISTORY-NEXT: likely by {{.*}}result = 42
// HISTORY-NEXT: in work(

// Nor does `stack` wait for that call to show it.
// RUN: %lstrace show --json %t.lstrace | grep '"path":"seen"' | grep -o '"id":"[^"]*' | cut -d'"' -f4 \
// RUN:   | xargs %lstrace stack %t.lstrace --at | FileCheck %s --check-prefix=STACK
// STACK: main()
// STACK: result = 42{{$}}

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int started, done;

static void *work(void *result) {
  while (!started)
    ;
  *(int *)result = 42;
  done = 1;
  return 0;
}

int main(void) {
  int result = 0;
  pthread_t worker;
  pthread_create(&worker, 0, work, &result);
  started = 1;
  while (!done)
    ;
  int seen = 1;
  getpid();
  return pthread_join(worker, 0);
}

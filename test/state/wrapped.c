// After the ring has wrapped, a store has its true old value, or none.
// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace:size=1M not --crash %t
// RUN: %lstrace history %t.lstrace serve reloads | FileCheck %s --implicit-check-not='->'
// CHECK: reloads = 100

#include <stdlib.h>

__attribute__((noinline)) long job(long number) { return number * 2; }

void serve(void) {
  int reloads = 0;
  for (long round = 0; round < 300000; round++) {
    job(round);
    if (round % 100 == 0 && round < 10000)
      reloads++;
  }
  abort();
}

int main(void) { serve(); }

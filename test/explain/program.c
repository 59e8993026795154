// `explain -- PROGRAM` keeps the whole run, whatever the options say of the
// ring.
//
// RUN: rm -rf %t && mkdir -p %t/tmp && cd %t
// RUN: %lstrace-clang %with-flow %s -o app
// RUN: env TMPDIR=%t/tmp LSTRACE_OPTIONS=size=256K %lstrace explain --json -- ./app 2> said | %names-causes %s
// RUN: grep started said
// RUN: ls -A tmp | count 0
// RUN: %lstrace explain --keep=tmp -- ./app 2>&1 | FileCheck %s
// CHECK: program.c:[[#@LINE+26]]: An assert failed
// CHECK: To look closer: lstrace stack {{.*}}/tmp/lstrace{{.*}}.lstrace --at
//
// A ring that has lost the cause says what to do.
// RUN: not --crash %record ring.lstrace:size=256K ./app
// RUN: %lstrace explain ring.lstrace 2>&1 | FileCheck %s --check-prefix=RING
// RING: a trail leads to events that the ring has lost; record with mode=all

#include <assert.h>
#include <stdio.h>

static long limit, sum;

static void configure(int seconds) {
  limit = seconds * 100L; // cause
}

__attribute__((noinline)) static void tick(long n) {
  sum += n ^ sum; // decoy
}

int main(int argc, char **argv) {
  dprintf(1, "started\n");
  configure(argc);
  for (long n = 0; n < 50000; ++n)
    tick(n);
  assert(limit == 1000);
}

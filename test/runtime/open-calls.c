// After the ring has wrapped, the open calls are known with their arguments:
// inlined ones, and the outer ones of a stack that was too deep to copy.
// RUN: %lstrace-clang -O2 %s -o %t && rm -f %t.lstrace*
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace:size=256K not --crash %t
// RUN: %lstrace show --json %t.lstrace | grep -v '"Step"' | FileCheck %s
#include <lstrace/lstrace.h>
#include <signal.h>

LSTRACE static void spin(int Rounds) {
  for (int Step = 0; Step < Rounds; ++Step)
    __asm__ volatile("");
}

__attribute__((noinline)) LSTRACE static void descend(int Depth) {
  if (Depth)
    descend(Depth - 1);
  else
    spin(500000);
}

// CHECK: "event":"gap"
// CHECK: "event":"enter",{{.*}}"call":[[#MAIN:]],"function":"main",{{.*}}"restated":true
// CHECK-NEXT: "path":"Count",{{.*}}"value":1
// CHECK: "event":"enter",{{.*}}"function":"serve",{{.*}}"restated":true,"caller":[[#MAIN]]
// CHECK-NEXT: "path":"Request",{{.*}}"value":617
// CHECK-NEXT: "event":"enter",{{.*}}"function":"spin",{{.*}}"restated":true
// CHECK-NEXT: "path":"Rounds",{{.*}}"value":700000
// CHECK-NEXT: "event":"return",{{.*}}"function":"spin"
// CHECK-NOT: event
LSTRACE static void serve(int Request) {
  descend(Request * 2);
  spin(700000);
  raise(SIGKILL);
}

LSTRACE int main(int Count, char **Arguments) {
  serve(616 + Count);
  return !Arguments;
}

// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang -O2 %s -o api
// RUN: env LSTRACE_OPTIONS=output=whole ./api
// RUN: %lstrace show --json whole | FileCheck %s --check-prefixes=CHECK,WHOLE --implicit-check-not=hidden
// RUN: %lstrace show --json saved | FileCheck %s --check-prefixes=CHECK,SAVED
#include <errno.h>
#include <lstrace/lstrace.h>

LSTRACE static void hidden(void) {
  for (int Step = 0; Step < 100000; ++Step)
    __asm__ volatile("");
}

// CHECK: "event":"enter",{{.*}}"call":[[#MAIN:]],"function":"main"
// CHECK-NEXT: "path":"Stage",{{.*}}"value":1
// CHECK-NEXT: "event":"gap",{{.*}}"cause":"paused"
// CHECK-NEXT: "call":[[#MAIN]],{{.*}}"path":"Stage",{{.*}}"value":3
// CHECK-NEXT: "event":"mark",{{.*}}"label":"half way"
// SAVED-NOT: {{.}}event
// WHOLE: "event":"return",{{.*}}"value":0
LSTRACE int main(void) {
  int Stage = 1;
  lstrace_pause();
  lstrace_pause();
  lstrace_resume();
  Stage = 2;
  hidden();
  lstrace_resume();
  Stage = 3;
  lstrace_mark("half way");
  if (lstrace_snapshot("saved") != 0)
    return Stage;
  return lstrace_snapshot("missing/saved") != ENOENT;
}

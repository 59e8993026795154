// A child gets a file of its own, with its open calls restated. A vfork child
// borrows its parent's. A program that closes every descriptor is still traced.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang -O2 %s -o forks
// RUN: env LSTRACE_OPTIONS=output=run.lstrace:mode=all:size=32K ./forks > ids
// RUN: %lstrace show --json run.lstrace | grep -v '"Step"' > shown && cat ids shown | FileCheck %s --check-prefixes=IDS,PARENT --implicit-check-not=gap
// RUN: sed -n 's/.*/run.&.lstrace/;2p' ids | xargs %lstrace show --json > shown && cat ids shown | FileCheck %s --check-prefixes=IDS,CHILD
// RUN: sed -n 's/.*/run.&.lstrace/;3p' ids | xargs %lstrace show --json | FileCheck %s --check-prefix=RAW
#define _GNU_SOURCE
#include <lstrace/lstrace.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

// IDS: [[#PARENT:]]
// IDS-NEXT: [[#FORKED:]]
// IDS-NEXT: [[#]]
// IDS-NEXT: [[#BORROWER:]]
LSTRACE static void finish(int Status) { _exit(Status); }

// CHILD-NEXT: "event":"enter",{{.*}}"process":[[#FORKED]],{{.*}}"function":"spawn",{{.*}}"restated":true
// CHILD-NEXT: "path":"Tag",{{.*}}"value":7
// CHILD-NEXT: "path":"Child",{{.*}}"value":0
// CHILD-NEXT: "event":"enter",{{.*}}"function":"finish"
// CHILD-NEXT: "path":"Status",{{.*}}"value":1
// RAW: "path":"Status",{{.*}}"value":2

// PARENT-NOT: "path":"Status"
// PARENT: "process":[[#BORROWER]],{{.*}}"path":"Status",{{.*}}"value":3
// PARENT-NEXT: "process":[[#PARENT]],{{.*}}"function":"spawn",{{.*}}"value":[[#BORROWER]]
// PARENT: "event":"return",{{.*}}"function":"spawn"
LSTRACE static void spawn(int Tag) {
  pid_t Child = fork();
  if (Child == 0)
    finish(Tag - 6);
  printf("%d\n%d\n", getpid(), Child);
  if ((Child = _Fork()) == 0)
    finish(2);
  printf("%d\n", Child);
  if ((Child = vfork()) == 0)
    finish(3);
  printf("%d\n", Child);
  while (wait(NULL) > 0) {
  }
}

// PARENT: "event":"return",{{.*}}"function":"afterClosing",{{.*}}"value":3
LSTRACE static int afterClosing(void) {
  closefrom(3);
  for (int Step = 0; Step < 20000; ++Step)
    __asm__ volatile("");
  return dup(1);
}

int main(void) {
  spawn(7);
  return afterClosing() != 3;
}

// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang --lstrace-all %s -o program

// The arguments reach the program untouched, and both processes are shown.
// RUN: echo --json > file
// RUN: env TMPDIR=%t sh -c '%lstrace run -- ./program @file; echo "status $?"' | FileCheck %s
// CHECK: got @file
// CHECK: main(argc=2
// CHECK: return 3
// CHECK: entered earlier
// CHECK: status 3
// RUN: ls | count 2

// RUN: not --crash %lstrace run --keep=. --last 1 -- ./program die 2>&1 | FileCheck %s --check-prefix=SIGNAL
// SIGNAL: the traces are in
// SIGNAL: ./program ended by a signal: Killed
// RUN: %lstrace stack lstrace-*/program.*.lstrace | FileCheck %s --check-prefix=KEPT
// KEPT: main(argc=2

// RUN: %lstrace run -- true 2>&1 | FileCheck %s --check-prefix=UNTRACED
// UNTRACED: 'true': it wrote no trace

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argv[1][0] == 'd')
    raise(SIGKILL);
  if (fork() == 0)
    return 0;
  wait(NULL);
  printf("got %s\n", argv[1]);
  return 3;
}

// Variables of one name on one line are told apart.
// RUN: %lstrace-clang -O2 %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t
// RUN: %lstrace stack --json %t.trace | FileCheck %s
// CHECK-DAG: "i":12
// CHECK-DAG: "i@{{[0-9:]+}}":3
#include <lstrace/lstrace.h>
#include <stdlib.h>

#define NESTED(body)                                                           \
  for (int i = 3;; ++i)                                                        \
    for (int i = 10;; ++i)                                                     \
  body

LSTRACE int main(void) { NESTED(if (i == 12) exit(0)); }

// Last values are put together from stores, and none outlasts an overlapping
// one.
// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t && rm -f %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace stack %t.lstrace --recent 1 | FileCheck %s
// CHECK:      descend(depth=0)
// CHECK:      ... 62 more (--full shows them)
// CHECK:      descend(depth=100)
// CHECK-NEXT: main()
// CHECK-NEXT:   number = {real=1.5}
// CHECK-NEXT:   sparse = {{\[}}[2]=7, [5]=8, ...]
// CHECK-NEXT:   word = "cut"
// CHECK-NEXT:   cursor = 0x
// CHECK-EMPTY:
// CHECK-NEXT: The last calls that ended on it
// CHECK-NEXT: square(side=3) returned 9
// CHECK-NOT:  square
// RUN: %lstrace stack %t.lstrace --json | FileCheck %s --check-prefix=JSON
// JSON: {"state":"open",{{.*}}"function":"descend",{{.*}}"arguments":{"depth":0}
// JSON: "sparse":{"2":7,"5":8},"word":"cut"},"partial":["sparse"],"ending":"exited with status 0"}
// JSON: {"state":"returned",{{.*}}"value":9,

#include <stdlib.h>

static int cells[2];

static int square(int side) { return side * side; }

static void descend(int depth) {
  if (depth == 0)
    exit(0);
  descend(depth - 1);
}

int main(void) {
  union {
    long whole;
    float real;
  } number;
  number.whole = 4;
  number.real = 1.5f;
  int sparse[8];
  sparse[5] = 8;
  sparse[2] = 7;
  char word[8] = "cats";
  word[1] = 'u';
  word[3] = 0;
  int *cursor = cells;
  *cursor = 1;
  ++cursor;
  square(2);
  square(3);
  descend(100);
}

// Runs that differ only after a NUL in an array of `char` differ.
// RUN: %lstrace-clang -O2 %s -o %t && rm -f %t.x %t.y
// RUN: env LSTRACE_OPTIONS=output=%t.x %t x
// RUN: env LSTRACE_OPTIONS=output=%t.y %t y
// RUN: not %lstrace diff %t.x %t.y | FileCheck %s
// CHECK: key = "ab" (bytes 616200{{ ?}}78
// CHECK: key = "ab" (bytes 616200{{ ?}}79

#include <lstrace/lstrace.h>
#include <string.h>

static char wire[8] = "ab\0?defg";

LSTRACE static void decode(void) {
  char key[8];
  memcpy(key, wire, sizeof key);
}

int main(int argc, char **argv) {
  wire[3] = argv[argc - 1][0];
  decode();
}

// Bit-fields that share a storage unit, and union members, keep their values.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// CHANGES pack header.ready: [0, 1]
// CHANGES pack header.level: [2, 7, 0]
// CHANGES pack header.delta: [1, -8]
// LAST pack header: {"ready": 1, "level": 0, "delta": -8}
// CHANGES as_real number.real: [1.5, 3.0]
// LAST switch_member number.whole: 42
#include <lstrace/lstrace.h>
#include <stdio.h>

struct Header {
  unsigned ready : 1;
  unsigned level : 3;
  signed delta : 4;
};

union Number {
  double real;
  int whole;
};

LSTRACE static void pack(void) {
  struct Header header = {0, 2, 1};
  header.ready = 1;
  header.level = 7;
  header.delta = -8;
  ++header.level;
  printf("%d %d %d\n", header.ready, header.level, header.delta);
}

LSTRACE static void as_real(void) {
  union Number number = {.real = 1.5};
  number.real *= 2;
  printf("%g\n", number.real);
}

LSTRACE static void switch_member(void) {
  union Number number = {.real = 0.25};
  number.whole = 41;
  ++number.whole;
  printf("%d\n", number.whole);
}

int main(void) {
  pack();
  as_real();
  switch_member();
  return 0;
}

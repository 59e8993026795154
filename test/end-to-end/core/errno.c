// Recording never changes errno, at the first record or after many of them.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES peek intact: [true]
// VALUES churn disturbed: [0]
// LAST churn i: 50000
// RETURNS fail: [-1]
#include <errno.h>
#include <lstrace/lstrace.h>
#include <stdbool.h>
#include <stdio.h>

// Volatile access keeps the optimizer from assuming the value.
static int get_errno(void) { return *(volatile int *)&errno; }
static void set_errno(int value) { *(volatile int *)&errno = value; }

LSTRACE static bool peek(int expected) {
  bool intact = get_errno() == expected;
  return intact;
}

LSTRACE static int churn(int expected) {
  int disturbed = 0;
  for (int i = 0; i < 50000; ++i) {
    if (get_errno() != expected)
      ++disturbed;
  }
  return disturbed;
}

LSTRACE static int fail(void) {
  set_errno(EILSEQ);
  return -1;
}

int main(void) {
  set_errno(EDOM);
  bool intact = peek(EDOM);
  int disturbed = churn(EDOM);
  int result = fail();
  printf("%d %d %d %d\n", intact, disturbed, result, get_errno() == EILSEQ);
  return 0;
}

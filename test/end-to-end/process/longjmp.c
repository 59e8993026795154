// Frames skipped by longjmp log unwind, and the target frame carries on.
// RUN: %check-case %s
// EVENTS inner: ["enter", "unwind", "enter", "return"]
// EVENTS outer: ["enter", "unwind", "enter", "return"]
// EVENTS retry: ["enter", "return"]
// VALUES retry attempt: [0, 1]
// VALUES outer stage: [1, 1, 2]
// VALUES retry result: [12]
// RETURNS inner: [10]
#include <lstrace/lstrace.h>
#include <setjmp.h>
#include <stdio.h>

static jmp_buf recovery;

LSTRACE static int inner(int attempt) {
  if (attempt == 0)
    longjmp(recovery, 1);
  return attempt * 10;
}

LSTRACE static int outer(int attempt) {
  int stage = 1;
  int value = inner(attempt);
  stage = 2;
  return value + stage;
}

LSTRACE static int retry(void) {
  volatile int attempt = 0;
  if (setjmp(recovery) != 0)
    attempt = attempt + 1;
  int result = outer(attempt);
  return result;
}

int main(void) {
  printf("%d\n", retry());
  return 0;
}

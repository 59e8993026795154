// A jmp_buf holds addresses, scrambled anew in each run.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang --lstrace-all %s -o jump
// RUN: env LSTRACE_OPTIONS=output=a ./jump && env LSTRACE_OPTIONS=output=b ./jump
// RUN: %lstrace show a | grep __jmpbuf
// RUN: %lstrace diff a b
#include <setjmp.h>

int main(void) {
  jmp_buf recovery;
  if (setjmp(recovery))
    return 1;
  return setjmp(recovery);
}

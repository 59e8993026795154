// The traced part of the programs that test safe reads.
#include <lstrace/lstrace.h>

// The runtime follows `Text`, which the program does not.
LSTRACE __attribute__((noinline)) void look(const char *Text) {
  __asm__ volatile("" : : "r"(Text));
}

LSTRACE __attribute__((noinline)) int descend(int Depth) {
  volatile int Next = Depth + 1;
  return Next ? descend(Next) + Next : 0;
}

struct Page {
  long Words[20];
};

LSTRACE __attribute__((noinline)) long copyOut(const struct Page *From) {
  struct Page Copy = *From;
  return Copy.Words[3];
}

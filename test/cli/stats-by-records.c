// `stats` counts most of this trace's chunks without replaying them. Its counts
// are still those of `show`: in a whole run, in a ring that has wrapped, and
// around the changes and longjmps that have to be replayed.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang -O2 --lstrace-all %s -o app
// RUN: env LSTRACE_OPTIONS=output=all:mode=all:size=32K ./app
// RUN: env LSTRACE_OPTIONS=output=ring:size=256K ./app
// RUN: %python %S/Inputs/check_stats.py %lstrace all ring
#include <setjmp.h>

static jmp_buf recovery;

__attribute__((noinline)) static int descend(int depth, int round) {
  if (depth == 0 && round == 2950)
    longjmp(recovery, 1);
  return depth ? descend(depth - 1, round) * 3 ^ depth : round;
}

static void bump(int *count) { ++*count; }

static void play(int round) {
  if (!setjmp(recovery))
    descend(8, round);
}

int main(void) {
  int count = 0;
  for (int round = 0; round < 3000; ++round) {
    if (round % 1000 == 950) {
      bump(&count);
      play(round);
    }
    descend(8, -round);
  }
}

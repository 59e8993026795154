// Scalars that callees change, whether those are inlined, throw or jump.
// RUN: %check-case --opt=-O0,-O1,-O2,-Os %s
// VALUES widths tiny: [-3]
// VALUES widths half: [1, 65535]
// VALUES widths flag: [false, true]
// VALUES widths ratio: [0.5, 2.5]
// VALUES widths whole: [1, 4294967297]
// FIELDS widths half: {"indirect": true, "value": 65535}
// VALUES bytes word: [0, 16777216, 16777223, 16843009]
// VALUES repeats value: [7, 7, 8]
// VALUES unwinds stage: [0, 1, 2]
// VALUES jumps stage: [0, 1, 2]
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <lstrace/lstrace.h>

template <typename T> static void set(T &Place, T Value) { Place = Value; }
template <typename T> [[gnu::noinline]] static void send(T &Place, T Value) {
  Place = Value;
}

LSTRACE static void widths() {
  signed char tiny;
  unsigned short half = 1;
  bool flag = false;
  float ratio = 0.5;
  long whole = 1;
  set<signed char>(tiny, -3);
  send<unsigned short>(half, 65535);
  send<unsigned short>(half, 65535);
  set(flag, true);
  set(flag, true);
  send(ratio, 2.5F);
  send(whole, 4294967297);
}

LSTRACE static void bytes(int Index) {
  unsigned word = 0;
  send<char>(reinterpret_cast<char *>(&word)[3], 1);
  reinterpret_cast<char *>(&word)[Index] = 7;
  send(word, word);
  std::memset(&word, 1, sizeof word);
  send(word, word);
}

LSTRACE static void repeats(int Given) {
  int value;
  send(value, Given);
}

static void fail(int &Stage) {
  Stage = 1;
  throw 0;
}

LSTRACE static void unwinds() {
  int stage = 0;
  try {
    fail(stage);
  } catch (int) {
    set(stage, stage + 1);
  }
}

static std::jmp_buf Back;

[[gnu::noinline]] static void bump(volatile int &Stage, int To) { Stage = To; }

LSTRACE static void jumps() {
  volatile int stage = 0;
  // NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
  if (!setjmp(Back)) {
    bump(stage, 1);
    std::longjmp(Back, 1);
  }
  // NOLINTEND(modernize-avoid-setjmp-longjmp)
  bump(stage, 1);
  bump(stage, 2);
}

int main(int Count, char **) {
  widths();
  bytes(Count - 1);
  for (int Given : (int[]){7, 7, 8})
    repeats(Given);
  unwinds();
  jumps();
  std::puts("done");
}

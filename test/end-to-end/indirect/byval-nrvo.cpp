// Structs passed in registers or memory, and built in the caller's slot.
// RUN: %check-case %s
// CHANGES nudge small.count: [1, 2]
// CHANGES nudge small.ratio: [0.5]
// VALUES nudge step: [1]
// RETURNS nudge: [{"count": 2, "ratio": 0.5}]
// CHANGES consume large.c: [30, 33]
// RETURNS consume: [33]
// CHANGES build result.a: [1, 3]
// CHANGES build result.c: [3, 30]
// RETURNS build: [{"a": 3, "b": 2, "c": 30}]
// CHANGES run made.c: [30]
// CHANGES run pair.count: [1, 2]
#include <cstdio>
#include <lstrace/lstrace.h>

struct Empty {};

struct Small {
  int count;
  double ratio;
};

struct Large {
  long a;
  long b;
  long c;
};

LSTRACE static Small nudge(Empty, Small small, int step) {
  small.count += step;
  return small;
}

LSTRACE static long consume(Large large) {
  large.c += large.a;
  return large.c;
}

LSTRACE static Large build(long scale) {
  Large result = {1, 2, 3};
  result.a += result.b;
  result.c *= scale;
  return result;
}

LSTRACE static void run() {
  Large made = build(10);
  long used = consume(made);
  Small pair = {1, 0.5};
  pair = nudge(Empty{}, pair, 1);
  std::printf("%ld %ld %d\n", made.c, used, pair.count);
}

int main() { run(); }

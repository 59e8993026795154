// By-reference, mutable and generic lambdas in a selected function are traced.
// RUN: %check-case %s
// CHANGES by_reference total: [0, 3, 7]
// VALUES by_reference::lambda amount: [3, 4]
// EVENTS by_reference::lambda: ["enter", "return", "enter", "return"]
// VALUES by_copy seed: [10]
// VALUES by_copy::lambda before: [10, 11]
// RETURNS by_copy::lambda: [10, 11]
// RETURNS by_copy: [21]
// VALUES generic::lambda value: [3, 9, 1.5, 2.25]
// RETURNS generic: [11.25]
#include <cstdio>
#include <lstrace/lstrace.h>

LSTRACE static int by_reference() {
  int total = 0;
  auto add = [&total](int amount) { total += amount; };
  add(3);
  add(4);
  return total;
}

LSTRACE static int by_copy(int seed) {
  auto next = [seed]() mutable {
    int before = seed;
    ++seed;
    return before;
  };
  next();
  return next() + seed;
}

LSTRACE static double generic() {
  auto square = [](auto value) {
    value *= value;
    return value;
  };
  int whole = square(3);
  return whole + square(1.5);
}

int main() {
  std::printf("%d\n", by_reference());
  std::printf("%d\n", by_copy(10));
  std::printf("%g\n", generic());
}

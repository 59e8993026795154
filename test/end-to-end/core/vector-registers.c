// The hooks keep the caller's vector registers, on the slow path too, and a
// `const` function's calls are all recorded.
// RUN: %check-case --opt=-O0,-O2,-Oz --flags=-march=native %s
// LAST accumulate round: 20000
// RETURNS accumulate: [200000.0]
// RETURNS square: [9, 9]
#include <lstrace/lstrace.h>
#include <stdio.h>

#pragma clang diagnostic ignored "-Wpsabi"
typedef double Lanes __attribute__((vector_size(32)));

LSTRACE static double accumulate(double unit) {
  LSTRACE_SKIP Lanes step = {unit, 2 * unit, 3 * unit, 4 * unit};
  LSTRACE_SKIP Lanes total = {0};
  for (int round = 0; round < 20000; ++round)
    total += step;
  return total[0] + total[1] + total[2] + total[3];
}

__attribute__((const)) LSTRACE static int square(int n) { return n * n; }

int main(int count, char **arguments) {
  printf("%g %d\n", accumulate(count), square(3) + square(3));
  return !arguments;
}

// The body of a parallel loop belongs to the function that it is written in.
// REQUIRES: llvm-22
// RUN: %check-case %s
// FLAGS: -fopenmp
// EACH-CALL squares square: [[0, 2], [8, 18]]
// RETURNS main: [0]
// ABSENT untraced *
// CHANGES squares step: [2]
#include <lstrace/lstrace.h>

LSTRACE static int squares(int count, int step) {
  int total = 0;
#pragma omp parallel for reduction(+ : total) num_threads(2) schedule(static)
  for (int i = 0; i < count; i++) {
    int square = i * i * step;
    total += square;
  }
  return total;
}

static int untraced(void) {
  int total = 0;
#pragma omp parallel reduction(+ : total) num_threads(2)
  total += 1;
  return total;
}

LSTRACE int main(void) { return squares(4, 2) + untraced() - 30; }

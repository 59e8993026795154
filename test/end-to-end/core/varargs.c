// Recording on entry leaves variadic integer and floating arguments intact.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES weighted pairs: [3, 0]
// VALUES weighted count: [2, 4, 1]
// VALUES weighted weight: [0.5, 1.25, 8.0]
// VALUES weighted total: [0.0, 1.0, 6.0, 14.0, 0.0]
// RETURNS weighted: [14.0, 0.0]
// EVENTS weighted: ["enter", "return", "enter", "return"]
#include <lstrace/lstrace.h>
#include <stdarg.h>
#include <stdio.h>

LSTRACE static double weighted(int pairs, ...) {
  double total = 0;
  va_list args;
  va_start(args, pairs);
  for (int i = 0; i < pairs; ++i) {
    int count = va_arg(args, int);
    double weight = va_arg(args, double);
    total += count * weight;
  }
  va_end(args);
  return total;
}

int main(void) {
  printf("%g\n", weighted(3, 2, 0.5, 4, 1.25, 1, 8.0));
  printf("%g\n", weighted(0));
  return 0;
}

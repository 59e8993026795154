// Compound, chained, dead and shadowed assignments each count as one store.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES operators x: [6, 10, 7, 21, 10, 2, 16, 8, 9, 1, 6, 7, 6]
// VALUES operators old: [6]
// RETURNS operators: [12]
// VALUES chained first: [1, 4]
// VALUES chained second: [4, 4, 5]
// VALUES chained dead: [7, 8]
// ABSENT chained unset
// VALUES shadowed n: [1, 10, 11, 0, 1, 2, 2]
// VALUES shadowed sum: [0, 11, 11, 12, 14]
// EVENTS shadowed: ["enter", "return"]
#include <lstrace/lstrace.h>
#include <stdio.h>

LSTRACE static int operators(int x) {
  x += 4;
  x -= 3;
  x *= 3;
  x /= 2;
  x %= 4;
  x <<= 3;
  x >>= 1;
  x |= 1;
  x &= 3;
  x ^= 7;
  int old = x++;
  --x;
  return x + old;
}

LSTRACE static int chained(int first) {
  int second;
  __attribute__((unused)) int unset;
  __attribute__((unused)) int dead = 7;
  first = second = 4;
  second = first;
  dead = 8;
  ++second;
  return first + second;
}

LSTRACE static int shadowed(int n) {
  int sum = 0;
  {
    int n = 10;
    ++n;
    sum += n;
  }
  for (int n = 0; n < 2; ++n)
    sum += n;
  n *= 2;
  sum += n;
  return sum;
}

int main(void) {
  printf("%d\n", operators(6));
  printf("%d\n", chained(1));
  printf("%d\n", shadowed(1));
  return 0;
}

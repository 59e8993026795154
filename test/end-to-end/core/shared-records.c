// Values that share a record across branches and turns, or that the reader
// derives from one another, are exact also where their sums wrap around.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3 %s
// FLAGS: --lstrace-all
// VALUES wrap narrow: [4294967293, 4294967294, 4294967295, 0, 1, 2, 3]
// VALUES wrap wide: [4294967293, 4294967294, 4294967295, 4294967296, 4294967297, 4294967298, 4294967299]
// VALUES wrap below: [-3, -2, -1, 0, 1, 2]
// VALUES wrap byte: [254, 255, 0, 1, 2, 3]
// VALUES extend low: [2147483647]
// VALUES extend next: [2147483648]
// VALUES extend with_sign: [-2147483648]
// VALUES extend without: [2147483648]
// VALUES extend far: [11884901887]
// VALUES find at: [0, 0, 1, 0, 1, 2, 3, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 5, 6]
// RETURNS find: [0, 1, 3, 4, -1]
// VALUES shift row[-1]: [7]
// VALUES shift row[0]: [8]
// VALUES clamp value: [-5, 0, 5, 50, 9, 500]
// RETURNS clamp: [0, 10, 18]
// EVENTS clamp: ["enter", "return", "enter", "return", "enter", "return", "enter"]
// STATUS: 3
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

APART void wrap(unsigned long start, int turns) {
  unsigned narrow = start;
  for (unsigned long wide = start; turns; --turns) {
    long below = (int)wide;
    unsigned char byte = wide + 1;
    narrow = ++wide;
    (void)below, (void)byte, (void)narrow;
  }
}

APART void extend(unsigned long whole) {
  unsigned low = whole;
  unsigned next = low + 1;
  long with_sign = (int)next;
  unsigned long without = next;
  unsigned long far = whole + 5442450944;
  (void)with_sign, (void)without, (void)far;
}

APART int find(const char *text, int length, char wanted) {
  for (int at = 0; at < length; ++at)
    if (text[at] == wanted)
      return at;
  return -1;
}

APART void shift(int *row, int at) {
  row[at - 1] = 7;
  row[at] = 8;
}

APART int clamp(int value) {
  if (value < 0)
    value = 0;
  else if (value > 99)
    exit(3);
  else if (value > 9)
    value = 9;
  return value * 2;
}

int main(void) {
  static volatile int zero;
  wrap(4294967293 + zero, 6 + zero);
  extend(6442450943 + zero);
  for (const char *wanted = "abdez"; *wanted; ++wanted)
    printf("%d\n", find("abcdef", 6 + zero, *wanted));
  int cells[2];
  shift(cells + 1, zero);
  for (int index = 0; index < 4; ++index)
    printf("%d\n", clamp((int[]){-5, 5, 50, 500}[index] + zero));
}

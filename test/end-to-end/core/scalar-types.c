// Every scalar type is recorded with its own width, sign and notation.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES integers flag: [false, true]
// VALUES integers letter: ["a", "b"]
// VALUES integers tiny: [-128, -1]
// VALUES integers byte: [255, 0]
// VALUES integers half: [-32768]
// VALUES integers word: [4294967295]
// VALUES integers low: [-9223372036854775808]
// VALUES integers high: [18446744073709551615]
// VALUES integers huge: [18446744073709551616, -18446744073709551616]
// VALUES reals single: [0.5, -1.25]
// VALUES reals twice: [2.25, 1.0]
// VALUES reals extended: [8.125, 9.125]
// RETURNS reals: [9.125]
// VALUES others color: ["Red", "Blue"]
// LAST others cursor: null
#include <lstrace/lstrace.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum Color { Red, Green = 5, Blue };

LSTRACE static void integers(bool flag, char letter) {
  signed char tiny = INT8_MIN;
  unsigned char byte = UINT8_MAX;
  short half = INT16_MIN;
  unsigned word = UINT32_MAX;
  long long low = INT64_MIN;
  unsigned long long high = UINT64_MAX;
  __int128 huge = (__int128)high + 1;
  flag = !flag;
  ++letter;
  tiny = -1;
  ++byte;
  huge = -huge;
  printf("%d %c %d %d %d %u\n", flag, letter, tiny, byte, half, word);
  printf("%lld %llu %d\n", low, high, (int)(huge / ((__int128)1 << 62)));
}

LSTRACE static long double reals(float single, double twice,
                                 long double extended) {
  single = -1.25f;
  twice += single;
  extended += twice;
  return extended;
}

LSTRACE static void others(enum Color color, const char *cursor) {
  color = Blue;
  puts(cursor);
  cursor = NULL;
  printf("%d %d\n", color, cursor == NULL);
}

int main(void) {
  integers(false, 'a');
  printf("%Lf\n", reals(0.5f, 2.25, 8.125L));
  others(Red, "text");
  return 0;
}

// Each function of libc carries its sources, or voids what it wrote.
// RUN: %check-why %s --flags=-lm
// RUN: %check-why %s --levels=-O2 --flags='-lm -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64'
// WHY copied: copies letter
// WHY padded: copies padding
// WHY wide: copies wide_letter
// WHY grown: copies kept
// WHY number: formats digit
// WHY string: formats letter
// WHY placed: formats placed
// WHY shorter: formats text
// WHY listed: formats listed
// WHY parsed: conversions parsed
// WHY real: conversions real
// WHY scanned: conversions scanned
// WHY unmatched: conversions unmatched
// WHY rounded: conversions rounded
// WHY exponent: conversions exponent
// WHY order: searches order
// WHY length: searches length
// WHY upper: searches upper
// WHY sorted: sorts seller
// WHY parts: inputs from_parts
// ORIGIN parts: outside
// WHY file: inputs from_file
// ORIGIN file: outside
// WHY ninth: variadic ninth
// WHY half: variadic half
// WHY member: variadic member
#define _GNU_SOURCE
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <wchar.h>

static volatile int seed = 7;

static void copies(void) {
  char from[4] = "", first[8], joined[16] = "x"; // -padded
  from[0] = 'a' + seed;                          // -copied
  from[1] = 'a' + seed;                          // +copied
  first[6] = 0;                                  // -padded
  strncpy(first, from, sizeof first);
  char padding = first[6]; // +padded
  strncat(joined, first, 2);
  char letter = strndup(joined, 5)[2];

  wchar_t wide[3] = {0}, other[3];
  wide[0] = seed; // -wide
  wide[1] = seed; // +wide
  wcscpy(other, wide);
  wchar_t wide_letter = other[1];

  int *block = malloc(8);
  block[0] = seed; // -grown
  block[1] = seed; // +grown
  block = reallocarray(block, 1 << 18, sizeof *block);
  int kept = block[1];
}

static void format_into(char *to, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(to, 16, format, arguments);
  va_end(arguments);
}

static void formats(void) {
  int width = seed;          // -number -string -placed -listed +shorter
  double price = seed / 2.0; // +number -string -placed +listed
  int count = seed;          // -number -string +placed -listed
  char name[3] = "ab", text[32];
  name[1] = 'a' + seed; // -number +string -shorter
  snprintf(text, sizeof text, "%3d%% %.1f %4s", width, price, name);
  char digit = text[7];
  char letter = text[12];
  sprintf(text, "%2$d %1$d", width, count);
  char placed = text[0];
  format_into(text, "%d%g%d", width, price, count);
  char listed = text[2];
}

static void conversions(void) {
  char text[16] = "1 2.5 3";
  text[0] = '0' + seed; // +parsed -real -scanned
  text[4] = '0' + seed; // -parsed +real -scanned
  text[6] = '0' + seed; // -parsed -real +scanned
  char *rest;
  long parsed = strtol(text, &rest, 10);
  double real = strtod(rest, NULL);
  struct {
    int first, last, missing;
  } found;
  found.last = 7;    // -scanned
  found.missing = 7; // +unmatched
  sscanf(text, "%d %*f %d %d", &found.first, &found.last, &found.missing);
  int scanned = found.last;
  int unmatched = found.missing;

  double share = seed / 3.0; // +rounded +exponent
  long rounded = lroundf(share);
  int power = 2; // -exponent
  frexp(share, &power);
  int exponent = power;
}

static void searches(void) {
  char left[4], right[4] = "hi";
  left[0] = 'a' + seed; // -order -length +upper
  left[1] = 'a' + seed; // +order -length -upper
  left[2] = seed - 7;   // -order +length
  int order = strcmp(left, right);
  size_t length = strlen(left);
  int upper = toupper(left[0]) + isalpha(left[0]);
}

struct Offer {
  int price, seller;
};

static int cheaper(const void *left, const void *right) {
  return ((const struct Offer *)left)->price -
         ((const struct Offer *)right)->price;
}

static void sorts(void) {
  struct Offer offers[3] = {{9}, {1}, {5}};
  offers[0].seller = seed; // -sorted
  offers[1].seller = seed; // +sorted
  offers[2].seller = seed; // -sorted
  qsort(offers, 3, sizeof *offers, cheaper);
  int seller = offers[0].seller;
}

static void inputs(void) {
  FILE *zeros = fopen("/dev/zero", "r");
  int cells[4];
  cells[0] = 0; // -parts
  cells[1] = 0; // -file
  struct iovec part = {cells, sizeof *cells};
  if (readv(fileno(zeros), &part, 1) < 0 ||
      !fread(cells + 1, sizeof *cells, seed / 7, zeros))
    abort();
  int from_parts = cells[0];
  int from_file = cells[1];
}

struct Large {
  long cells[4];
};

static void variadic(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double half = va_arg(arguments, double);
  for (int index = 0; index < 8; ++index)
    va_arg(arguments, int);
  int ninth = va_arg(arguments, int);
  long member = va_arg(arguments, struct Large).cells[2];
  va_end(arguments);
}

int main(void) {
  copies();
  formats();
  conversions();
  searches();
  sorts();
  inputs();
  int other = seed;        // -ninth -half -member
  int wanted = seed;       // +ninth -half
  double real = seed / 2.; // +half -ninth
  struct Large large = {0};
  large.cells[1] = seed; // -member
  large.cells[2] = seed; // +member
  variadic(0, real, other, 1, 2, 3, 4, 5, 6, other, wanted, large);
}

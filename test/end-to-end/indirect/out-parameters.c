// An out-parameter's value is seen even if its stack slot held it already.
// RUN: %check-case %s
// VALUES parse parsed: [25, 25, 0, 0]
// FIELDS parse parsed: {"line": 14, "indirect": true}
// FIELDS parse digits: {"parameter": true, "text": "25"}
// LAST label buffer: "row 7"
// ABSENT untouched never
#include <lstrace/lstrace.h>
#include <stdio.h>

// Kept out of line, so that each call reuses the same slot.
LSTRACE __attribute__((noinline)) static int parse(const char *digits) {
  int parsed;
  sscanf(digits, "%d", &parsed);
  return parsed;
}

LSTRACE static void label(int row) {
  char buffer[32];
  snprintf(buffer, sizeof buffer, "row %d", row);
  puts(buffer);
}

LSTRACE static int untouched(void) {
  int never;
  return sscanf("none", "%d", &never);
}

int main(void) {
  int sum = parse("25");
  sum += parse("25");
  sum += parse("0");
  sum += parse("0");
  label(7);
  printf("%d %d\n", sum, untouched());
  return 0;
}

// What only located a value, or only chose the path, is a source on request.
// RUN: %check-why %s
// WHY plain: main picked
// WHY located: main picked --addresses
// WHY chosen: main picked --conditions
// WHY either: main flag --conditions
// WHY truth: main both
// WHY field: main level
// WHY after: main later --conditions
// WHY copied: main text
// WHY placed: main text --addresses
#include <string.h>

struct Mode {
  unsigned read : 1, level : 3;
  int bias : 4;
};

int main(void) {
  int prices[3];
  prices[1] = 10;  // +plain +located +chosen
  prices[2] = 10;  // -plain -located -chosen
  int index = 1;   // -plain +located -chosen
  int limit = 4;   // -plain -located +chosen +either +truth -after
  int enabled = 0; // -chosen +either +truth -after
  int picked = 0;  // -plain -located -chosen
  if (limit > 3)
    picked = prices[index];
  int flag = 0;
  if (enabled || limit > 3)
    flag = 1;
  int both = limit > 3 && enabled;
  int later = 2; // +after

  struct Mode mode;
  mode.read = 1;  // -field
  mode.level = 5; // +field
  mode.bias = -2; // -field
  int level = mode.level;

  char text[8] = "", digits[] = "0123";
  int to = 2;     // -copied +placed
  int from = 1;   // -copied +placed
  int length = 3; // -copied +placed
  memcpy(text + to, digits + from, length);
}

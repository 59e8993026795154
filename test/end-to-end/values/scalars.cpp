// Enums, pointers to members, wide floats and the bytes after a NUL.
// RUN: %check-case %s
// RUN: %check-case --opt=-O1 --flags=-mlong-double-128 %s
// VALUES enums power: ["Off", "On"]
// VALUES enums high: ["Top"]
// VALUES enums low: ["Bottom"]
// VALUES enums huge: [0]
// VALUES enums access: ["Read|Run", "Both", "None", 9]
// VALUES enums colour: [3]
// VALUES members axis: [null, "&Point::x", "&Point::y"]
// FIELDS members method: {"value": null}
// FIELDS members method: {"text": "Point::sum"}
// VALUES floats wide: [1.5]
// VALUES floats quad: [0.25]
// VALUES floats pair: [{"real": 2.5, "imag": 0.0}]
// FIELDS texts wire: {"value": "ab", "hex": "6162007800"}
// FIELDS texts clean: {"value": "ab", "hex": null}
// FIELDS texts partly: {"value": "ab", "hex": null}
#include <cstring>
#include <lstrace/lstrace.h>

enum class Power : bool { Off, On };
enum class High : unsigned char { Top = 255 };
enum Low : signed char { Bottom = -128 };
enum class Huge : __int128 { Far = __int128(1) << 64 };
enum Access { None, Read = 1, Write = 2, Both = 3, Run = 16 };
enum Colour : int { Red, Green, Blue };

LSTRACE static void enums() {
  Power power = Power::Off;
  power = Power::On;
  High high = High::Top;
  Low low = Bottom;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
  Huge huge{};
  Access access = Access(Read | Run);
  access = Both;
  access = None;
  access = Access(9);
  Colour colour = Colour(3);
}

struct Point {
  int x, y;
  int sum() { return x + y; }
};

LSTRACE static int members(int (Point::*method)()) {
  int Point::*axis = nullptr;
  if (method)
    return 0;
  axis = &Point::x;
  axis = &Point::y;
  method = &Point::sum;
  return (Point{}.*method)();
}

#ifdef __aarch64__
#define __float128 long double // NOLINT
#endif
LSTRACE static void floats() {
  long double wide = 1.5L;
  __float128 quad = 0.25;
  _Complex __float128 pair = 2.5;
}

static void fill(char *to, const char *from, int size) {
  std::memcpy(to, from, size);
}

LSTRACE static void texts() {
  char wire[5], clean[5], partly[8];
  fill(wire, "ab\0x", 5);
  fill(clean, "ab\0\0", 5);
  fill(partly, "ab", 3);
}

int main() {
  enums();
  members(nullptr);
  floats();
  texts();
}

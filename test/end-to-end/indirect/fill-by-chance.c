// A byte that really holds 193, the fill of unset variables, is shown.
// RUN: %check-case --opt=-O0,-O2 %s
// VALUES copies copy: [{"red": 193, "green": 5, "blue": 193}]
// RETURNS copies: [{"red": 193, "green": 5, "blue": 193}]
// VALUES changes byte: [0, 193]
// FIELDS changes pixel.red: {"indirect": true, "value": 193}
// FIELDS changes pixel: {"indirect": true, "value": {"red": 1, "green": 193, "blue": 2}}
// FIELDS changes partly: {"value": {"red": 1, "green": {"unknown": "unset"}, "blue": 2}}
// FIELDS halves copy: {"value": {"red": 1, "green": {"unknown": "unset"}, "blue": 2}}
// RETURNS halves: [{"red": 1, "green": {"unknown": "unset"}, "blue": 2}]
#include <lstrace/lstrace.h>

struct Pixel {
  unsigned char red, green, blue;
};

static void set(unsigned char *Byte) { *Byte = 193; }

static void paint(struct Pixel *Target, int WithGreen) {
  Target->red = 1;
  if (WithGreen)
    Target->green = 193;
  Target->blue = 2;
}

LSTRACE static struct Pixel copies(const struct Pixel *Image) {
  struct Pixel copy = *Image;
  return copy;
}

LSTRACE static void changes(void) {
  unsigned char byte = 0;
  set(&byte);
  struct Pixel pixel = {0, 0, 0};
  set(&pixel.red);
  paint(&pixel, 1);
  struct Pixel partly;
  paint(&partly, 0);
}

// A lone byte is unset where its function never stores to it.
LSTRACE static struct Pixel halves(void) {
  struct Pixel half;
  half.red = 1;
  half.blue = 2;
  struct Pixel copy = half;
  (void)copy;
  return half;
}

int main(void) {
  copies(&(struct Pixel){193, 5, 193});
  changes();
  halves();
}

// A change to one byte is no source of the byte beside it.
// RUN: %check-why %s
// WHY level: main level
// WHY padded: main tag
struct Block {
  unsigned char level, captured, loop, spare;
};
struct Padded {
  char tag, seen;
  long count;
};

static void set(void *byte, int value) { *(char *)byte = value; }

static volatile int seed = 1;

int main(void) {
  struct Block block = {0};
  set(&block.level, seed + 2); // +level
  set(&block.captured, 1);     // -level
  int level = block.level;

  struct Padded padded = {0};
  padded.tag = seed;    // +padded
  set(&padded.seen, 1); // -padded
  int tag = padded.tag;
}

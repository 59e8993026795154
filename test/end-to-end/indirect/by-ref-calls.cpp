// A callee's writes are seen once per call, even through a stashed pointer.
// RUN: %check-case %s
// VALUES direct value: [1, 4, 7]
// CHANGES direct parsed: [25]
// CHANGES add_three target: [1, 2, 3, 4, 5, 6, 7]
// CHANGES stashed level: [10, 20, 21, 42]
// RETURNS stashed: [42]
#include <cstdio>
#include <lstrace/lstrace.h>

static int *stash;

static void remember(int *where) { stash = where; }
static void double_stashed() { *stash *= 2; }
static void ignore(const int &) {}

LSTRACE static void add_three(int &target) {
  ++target;
  ++target;
  ++target;
}

LSTRACE static int direct(void (*callback)(int &)) {
  int value = 1;
  add_three(value);
  ignore(value);
  callback(value);
  int parsed;
  std::sscanf("25", "%d", &parsed);
  return value + parsed;
}

LSTRACE static int stashed(int level) {
  remember(&level);
  double_stashed();
  ++level;
  double_stashed();
  remember(nullptr);
  return level;
}

int main() {
  std::printf("%d\n", direct(add_three));
  std::printf("%d\n", stashed(10));
}

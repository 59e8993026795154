// A lambda's writes to what it captured carry the captured variable's name.
// RUN: %check-case %s
// CHANGES run::lambda total: [5, 12]
// CHANGES run::lambda calls: [1, 2]
// CHANGES run total: [0, 5, 12]
// VALUES run calls: [0]
#include <cstdio>
#include <lstrace/lstrace.h>

LSTRACE static int run() {
  int total = 0;
  int calls = 0;
  auto add = [&total, calls](int amount) mutable {
    total += amount;
    return ++calls;
  };
  add(5);
  return add(7) + total + calls;
}

int main() { std::printf("%d\n", run()); }

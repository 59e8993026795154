// Loop variables and bindings are recorded; the compiler's helpers are not.
// RUN: %check-case %s
// VALUES sum_all item: [3, 3, 5]
// VALUES sum_all total: [0, 3, 6, 11]
// ABSENT sum_all __range1
// ABSENT sum_all __begin1
// ABSENT sum_all __end1
// CHANGES double_all items[0]: [1, 2]
// CHANGES double_all items[2]: [7, 14]
// CHANGES unpack width: [4, 5]
// CHANGES unpack height: [9]
// CHANGES unpack key: [1]
// CHANGES unpack weight: [2.5, 5.0]
// RETURNS unpack: [20.0]
#include <cstdio>
#include <lstrace/lstrace.h>
#include <utility>

struct Size {
  int w;
  int h;
};

static Size measure() { return {4, 9}; }

LSTRACE static int sum_all() {
  int items[] = {3, 3, 5};
  int total = 0;
  for (int item : items)
    total += item;
  return total;
}

LSTRACE static int double_all() {
  int items[] = {1, 4, 7};
  for (int &item : items)
    item *= 2;
  return items[0] + items[2];
}

LSTRACE static double unpack() {
  auto [width, height] = measure();
  ++width;
  auto [key, weight] = std::pair(1, 2.5);
  weight *= 2;
  return width + height + key + weight;
}

int main() {
  std::printf("%d\n", sum_all());
  std::printf("%d\n", double_all());
  std::printf("%g\n", unpack());
}

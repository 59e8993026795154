// A crash at a pointer's first use has the call and the values that led to it,
// also those from before a branch.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// FLAGS: --lstrace-all
// EVENTS weigh: ["enter", "return", "enter"]
// VALUES weigh scale: [3, 6, 1]
// LAST weigh item: null
// STATUS: -11
struct Item {
  int weight;
};

__attribute__((noinline)) int weigh(struct Item **slot, int scale) {
  struct Item *item = *slot;
  if (scale == 0)
    return 0;
  if (scale > 2)
    scale *= 2;
  return item->weight * scale;
}

int main(void) {
  static volatile int one = 1;
  struct Item item = {5};
  struct Item *slots[] = {&item, 0};
  int total = weigh(slots, 3 * one);
  return total + weigh(slots + one, one);
}

// A literal or a constant table is "a constant". What is read from one comes
// from its index, and from the step that gave the pointer.
// RUN: %check-why %s
// WHY table: cost price
// ORIGIN table: constant
// WHY literal: first letter
// ORIGIN literal: constant
// WHY digit: main digit
// WHY mutable: main counted
static const int regular[] = {100, 200, 300}, promo[] = {100, 200, 240};
static int counts[] = {1, 2, 3};

static int cost(int item, int attempt) {
  const int *table = attempt == 0 ? regular : promo; // +table
  int price = table[item];
  return price;
}

static const char *ending(void) { return "\n"; } // +literal

static int first(const char *text) {
  char letter = text[0];
  return letter;
}

static volatile int seed = 1;

int main(void) {
  int item = seed + 1; // +table +digit -mutable
  int attempt = seed;  // -table -digit
  cost(item, attempt);
  first(ending());
  char digit = "0123456789"[item];
  int counted = counts[item];
}

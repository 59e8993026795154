// Stores at a run-time index name the element, in fixed and variable arrays.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// RUN: %check-case --opt=-O2 --flags=-ftrivial-auto-var-init=pattern %s
// FLAGS: -fsanitize=undefined -fsanitize-trap=all
// CHANGES histogram counts[0]: [0, 1]
// CHANGES histogram counts[1]: [0]
// CHANGES histogram counts[2]: [0, 1, 2, 3]
// LAST histogram counts: [1, 0, 3, 1]
// VALUES histogram slot: [2, 0, 2, 3, 2]
// VALUES squares size: [4]
// CHANGES squares table[1]: [0, 1]
// CHANGES squares table[3]: [0, 9, 10]
// ABSENT squares __vla_expr0
// RETURNS squares: [10]
#include <lstrace/lstrace.h>
#include <stdio.h>
#include <string.h>

LSTRACE static int histogram(const char *digits) {
  int counts[4] = {0, 0, 0, 0};
  for (int i = 0; digits[i]; ++i) {
    int slot = digits[i] - '0';
    ++counts[slot];
  }
  return counts[2];
}

LSTRACE static int squares(int size) {
  int table[size];
  memset(table, 0, sizeof table);
  for (int i = 0; i < size; ++i)
    table[i] = i * i;
  table[size - 1] += table[1];
  return table[size - 1];
}

int main(void) {
  printf("%d\n", histogram("20232"));
  printf("%d\n", squares(4));
  return 0;
}

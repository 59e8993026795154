// Globals, statics and thread-locals are recorded where a selected function
// writes them.
// RUN: %check-case %s
// VALUES tick total: [5, 10]
// VALUES tick calls: [1, 2]
// VALUES tick depth: [-1, -2]
// FIELDS tick table[70].count: {"global": true, "value": 2}
// FIELDS tick head->next->count: {"value": 3}
// ABSENT tick secret
#include <lstrace/lstrace.h>
#include <stdio.h>

struct entry {
  int count;
  struct entry *next;
};

int total;
static _Thread_local int depth;
static struct entry table[100], *head;
LSTRACE_SKIP static int secret;

LSTRACE static void tick(int slot) {
  static int calls;
  total += 5;
  calls++;
  depth--;
  table[slot].count = calls;
  head->next->count = 3;
  secret = 1234;
}

int main(void) {
  head = &table[0];
  head->next = &table[1];
  tick(70);
  tick(70);
  printf("%d %d %d\n", total, depth, secret);
}

// C's atomics, and a callee's change far into a large struct.
// RUN: %check-case %s
// VALUES count hits: [1, 10, 20, 40]
// VALUES large block.last: [5, 9]
// FIELDS large block.last: {"value": 9, "indirect": true}
// VALUES handed shared->last: [9]
// VALUES copied wire: ["ab"]
#include <lstrace/lstrace.h>
#include <stdatomic.h>
#include <string.h>

static _Atomic int hits;

LSTRACE static void count(void) {
  hits++;
  atomic_store(&hits, 10);
  int expected = 0;
  atomic_compare_exchange_strong(&hits, &expected, 99);
  atomic_compare_exchange_strong(&hits, &expected, 20);
  hits *= 2;
}

struct block {
  int cells[300], last;
};

static void finish(struct block *block) { block->last = 9; }

LSTRACE static void large(void) {
  struct block block;
  block.last = 5;
  finish(&block);
}

LSTRACE static void handed(struct block *shared) { finish(shared); }

static void copy(char *to, const char *from, int size) {
  memcpy(to, from, size);
}

// Nothing but the trace reads it.
LSTRACE static void copied(void) {
  char wire[3];
  copy(wire, "ab", 3);
}

int main(void) {
  static struct block block;
  count();
  large();
  handed(&block);
  copied();
}

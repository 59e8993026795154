// An atomic write gives the value that it wrote. A failed exchange writes
// nothing.
// RUN: %check-case %s
// RUN: %check-case --flags=-stdlib=libc++ %s
// VALUES count hits: [1, 3, 10, 20, 21]
// FIELDS count hits: {"global": true, "value": 3}
// VALUES Gate::close this->open: [false]
#include <atomic>
#include <cstdio>
#include <lstrace/lstrace.h>

static std::atomic<int> hits;

struct Gate {
  std::atomic<bool> open{true};
  LSTRACE void close() { open = false; }
};

LSTRACE static void count() {
  hits++;
  hits.fetch_add(2, std::memory_order_relaxed);
  hits.store(10);
  hits.exchange(20);
  int expected = 0;
  hits.compare_exchange_strong(expected, 99);
  hits.compare_exchange_strong(expected, 21);
}

int main() {
  count();
  Gate().close();
  std::printf("%d\n", hits.load());
}

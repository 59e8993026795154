// Constructors, methods, operators and destructors record writes through this.
// RUN: %check-case %s
// EVENTS shop::Counter::Counter: ["enter", "return"]
// VALUES shop::Counter::Counter start: [5]
// CHANGES shop::Counter::Counter this->count: [5, 10]
// VALUES shop::Counter::add amount: [1, 2]
// LAST shop::Counter::add this->count: 13
// RETURNS shop::Counter::add: [11, 13]
// LAST shop::Counter::operator*= this->count: 39
// EVENTS shop::Counter::~Counter: ["enter", "return"]
// VALUES shop::Counter::~Counter closing: [39]
// CHANGES run counter.count: [10, 11, 13, 39]
// CHANGES run counter.limit: [100]
#include <cstdio>
#include <lstrace/lstrace.h>

namespace shop {
struct Counter {
  int count;
  int limit = 100;

  LSTRACE explicit Counter(int start) : count(start) { count *= 2; }

  LSTRACE ~Counter() {
    int closing = count;
    std::printf("closing at %d of %d\n", closing, limit);
  }

  LSTRACE int add(int amount) {
    count += amount;
    return count;
  }

  LSTRACE void operator*=(int factor) { count *= factor; }
};
} // namespace shop

LSTRACE static void run() {
  shop::Counter counter(5);
  counter.add(1);
  counter.add(2);
  counter *= 3;
}

int main() { run(); }

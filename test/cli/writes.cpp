// `writes` finds each store to some memory, under any name and on any thread.
// RUN: %lstrace-clang++ -std=c++20 -O2 -pthread --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace writes %t.lstrace stock 'this->counts[1]' | FileCheck %s
// CHECK:      this->counts[1] = 5
// CHECK-NOT:  counts[2]
// CHECK:      *slot = 0
// CHECK-SAME: clear
// CHECK:      count = 7
// CHECK-SAME: bump

// An address names the same memory.
// RUN: %lstrace writes --json %t.lstrace Shelf::stock 'this->counts[1]' > %t.json
// RUN: head -1 %t.json | grep -o '"address":"[^"]*' | cut -d'"' -f4 > %t.address
// RUN: xargs %lstrace writes --json %t.lstrace < %t.address | diff - %t.json

// A local's memory is the local's only while its call lasts.
// RUN: %lstrace writes %t.lstrace first level | FileCheck %s --check-prefix=LOCAL
// LOCAL:     level = 1
// LOCAL:     count = 8
// LOCAL-NOT: = 27

// RUN: not %lstrace writes %t.lstrace Shelf::stock absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: absent

// RUN: not %lstrace history %t.lstrace Shelf::stock counts 2>&1 | FileCheck %s --check-prefix=MEMBER
// MEMBER: this->counts

#include <thread>
#include <vector>

struct Shelf {
  std::vector<int> counts = std::vector<int>(3);
  void stock(int index, int amount) { counts[index] = amount; }
};

static void clear(int *slot) { *slot = 0; }

[[gnu::noinline]] static void bump(int &count) { count += 7; }

[[gnu::noinline]] static void first() {
  int level = 1;
  bump(level);
}

[[gnu::noinline]] static void second() {
  int other = 20;
  bump(other);
}

int main() {
  Shelf shelf;
  shelf.stock(1, 5);
  shelf.stock(2, 6);
  std::thread(clear, &shelf.counts[1]).join();
  bump(shelf.counts[1]);
  first();
  second();
}

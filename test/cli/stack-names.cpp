// Places that share a name stay apart, and no old value passes for the last.
// RUN: %lstrace-clang++ -std=c++20 -O2 -fno-strict-aliasing --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && not --crash env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace stack %t.lstrace | FileCheck %s
// CHECK:     main()
// CHECK-DAG:   both = {Left::x=2, Right::x=1}
// CHECK-DAG:   raw = 0x
// CHECK-DAG:   level = 3 (of line
// CHECK-DAG:   level = 2
// RUN: %lstrace stack %t.lstrace --json | FileCheck %s --check-prefix=JSON
// JSON: "function":"main",{{.*}}"both":{"Left::x":2,"Right::x":1}{{.*}}"level@

// RUN: %lstrace show %t.lstrace --where 'block.last == 5' | not grep main

#include <cstdint>
#include <cstdlib>

struct Left {
  int x;
};
struct Right {
  int x;
};
struct Both : Left, Right {};

struct Block {
  int cells[300];
  int last;
};

[[gnu::noinline]] static void finish(Block *block) { block->last = 9; }

int main() {
  Both both{{5}, {1}};
  both.Left::x = 2;
  uint64_t cell = 0;
  void *raw = &cell;
  *static_cast<uint32_t *>(raw) = 7;
  Block block;
  block.last = 5;
  finish(&block);
  int level = 1;
  int *outer = &level;
  {
    int level = 2;
    *outer = level + 1;
    std::abort();
  }
}

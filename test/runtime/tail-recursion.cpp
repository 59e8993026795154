// A function that calls itself in tail position stays a loop when it is
// optimized, and has the events of the recursion.
// RUN: %lstrace-clang++ -std=c++20 -O0 --lstrace-all %s -o %t.recursive
// RUN: %lstrace-clang++ -std=c++20 -O2 --lstrace-all %s -o %t.loop
// RUN: rm -f %t.*.trace
// RUN: env LSTRACE_OPTIONS=output=%t.recursive.trace:size=1M %t.recursive 5
// RUN: env LSTRACE_OPTIONS=output=%t.loop.trace:size=1M %t.loop 5
// DEFINE: %{steady} = sed -E \
// DEFINE:   's/"(id|process|thread|time)":[^,}]*,?|0x[0-9a-f]+//g; s/,}$/}/'
// RUN: %lstrace show --json %t.recursive.trace | %{steady} > %t.expected
// RUN: %lstrace show --json %t.loop.trace | %{steady} | diff %t.expected -
// RUN: grep -c '"event":"return".*"function":"find"' %t.expected | grep -x 5
//
// A million frames would not fit this stack. The ring wraps many times.
// RUN: prlimit --stack=500000 \
// RUN:   env LSTRACE_OPTIONS=output=%t.deep.trace:size=1M %t.loop 1000000
// RUN: %lstrace show --json %t.deep.trace --last 2 | FileCheck %s
// CHECK: "function":"main",{{.*}}"path":"done",{{.*}}"value":true
// CHECK: "event":"return",{{.*}}"function":"main"
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

struct Item {
  int key;
  Item *next;
};
struct Pair {
  long count;
  int last;
};
struct Large {
  long parts[4];
};

Item *find(Item *item, int key) {
  return !item || item->key == key ? item : find(item->next, key);
}

int twoWays(int left, int sum) {
  if (left == 0)
    return sum;
  int next = left - 1;
  if (left % 3 == 0)
    return twoWays(next, sum + 1);
  return twoWays(next, sum ^ 2);
}

void countDown(int left) {
  if (left)
    countDown(left - 1);
}

bool holds(const Item *item, int key) {
  return item && (item->key == key || holds(item->next, key));
}

Pair inRegisters(int left, Pair so) {
  if (!left)
    return so;
  return inRegisters(left - 1, {so.count + 1, left});
}

Large inMemory(int left, std::string_view name) {
  if (!left)
    return {{long(name.size())}};
  return inMemory(left - 1, name);
}

#ifdef __x86_64__
long swapped(int left, Large first, Large second) {
  return left ? swapped(left - 1, second, first) : first.parts[0];
}
#endif

int fail(int left) {
  if (!left)
    throw std::runtime_error("at " + std::to_string(left));
  if (left % 2)
    return fail(left - 1);
  return fail(left / 2 * 2 - 1);
}

// None of these three is a tail call.
int viaLocal(int left, const int *outer) {
  int own = left;
  return left ? viaLocal(left - 1, &own) : *outer;
}
int dropsResult(int left) {
  if (left)
    dropsResult(left - 1);
  return left;
}
long narrowed(int left) { return left ? char(narrowed(left - 1)) : 300; }

int main(int, char **arguments) {
  int depth = atoi(arguments[1]);
  Item *head = nullptr;
  for (int key = 0; key < depth; ++key)
    head = new Item{key, head};
  bool right = find(head, 0) && holds(head, 0) && twoWays(depth, 0) >= 0 &&
               inRegisters(depth, {}).count == depth &&
               inMemory(depth, "four").parts[0] == 4 &&
               viaLocal(3, nullptr) == 1 && dropsResult(3) == 3 &&
               narrowed(2) == 44;
#ifdef __x86_64__
  right &= swapped(depth, {{1}}, {{2}}) == 1 + depth % 2;
#endif
  countDown(depth);
  try {
    fail(depth);
  } catch (const std::runtime_error &) {
    bool done = right;
    return !done;
  }
  return 1;
}

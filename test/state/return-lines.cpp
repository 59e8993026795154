// A return has the line of its statement, and a coroutine's the value as well.
// DEFINE: %{check} = rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t \
// DEFINE:   && %lstrace show %t.lstrace | FileCheck %s
// RUN: %lstrace-clang++ -std=c++20 -O0 %s -o %t && %{check}
// RUN: %lstrace-clang++ -std=c++20 -O2 %s -o %t && %{check}

#include <coroutine>
#include <lstrace/lstrace.h>

struct Owner {
  ~Owner() {}
  int size;
};
struct Large {
  long first, second, third;
};
struct Pair {
  long first;
  double second;
};

template <typename Result> struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(Result) {}
    void unhandled_exception() {}
  };
};

LSTRACE Owner named(int size) {
  Owner made = {size};
  // CHECK: [[#@LINE+1]] return {size=1}
  return made;
}

LSTRACE Large trivial(int first) {
  Large made = {first};
  if (first)
    // CHECK: [[#@LINE+1]] return {first=2,
    return made;
  made.second = 1;
  return made;
}

LSTRACE void early(int stop) {
  if (stop)
    // CHECK: [[#@LINE+1]] return
    return;
  stop = 1;
  // CHECK: [[#@LINE+1]] return
}

// A destructor runs between the statement and the function's end.
LSTRACE int guarded(int size) {
  Owner guard = {0};
  // CHECK: [[#@LINE+1]] return 8
  return size + 1;
}

LSTRACE int guardedConstant() {
  Owner guard = {0};
  // CHECK: [[#@LINE+1]] return 9
  return 9;
}

LSTRACE Task<int> price(int item) {
  if (item == 0)
    co_return 100;
  // CHECK: [[#@LINE+1]] return 240
  co_return item * 120;
}

// CHECK: [[#@LINE+1]] return {first=3, second=0.5}
LSTRACE Task<Pair> pair() { co_return {3, 0.5}; }
// CHECK: [[#@LINE+1]] return {size=4}
LSTRACE Task<Owner> owner() { co_return {4}; }
// CHECK: [[#@LINE+1]] return {first=5, second=6, third=7}
LSTRACE Task<const Large &> large() { co_return {5, 6, 7}; }

int main() {
  named(1), trivial(2), early(1), early(0);
  guarded(7), guardedConstant();
  price(2), pair(), owner(), large();
}

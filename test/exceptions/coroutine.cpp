// A handler in a coroutine is optimized before the coroutine is split.
//
// RUN: printf 'lstrace-exception-profile 1\npair 100\n' > %t.prof
// RUN: echo 'catch _Z5retryv +5' >> %t.prof
// RUN: %lstrace-clang++ -std=c++20 -O2 -fsanitize=address %s -o %t \
// RUN:   --lstrace-exception-profile=%t.prof -Rpass=lstrace 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
//
// REMARK: is converted
// CHECK: released 0, caught 0, released 1, caught 1, done
#include <coroutine>
#include <stdio.h>

// NOLINTBEGIN(readability-identifier-naming): the language's names.
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { puts("wrong"); }
  };
  std::coroutine_handle<> Handle;
};
// NOLINTEND(readability-identifier-naming)

static void fail(int Attempt) {
  struct Lease {
    int Id;
    ~Lease() { printf("released %d, ", Id); }
  } Held{Attempt};
  throw Attempt;
}

Task retry() {
  for (int Attempt = 0; Attempt < 2; ++Attempt)
    try {
      co_await std::suspend_always();
      fail(Attempt);
    } catch (int Caught) {
      printf("caught %d, ", Caught);
    }
}

int main() {
  Task Retrying = retry();
  while (!Retrying.Handle.done())
    Retrying.Handle.resume();
  Retrying.Handle.destroy();
  puts("done");
}

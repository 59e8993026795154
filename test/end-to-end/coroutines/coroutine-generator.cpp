// Interleaved generators keep separate instance ids and separate locals.
// RUN: %check-case %s
// RUN: %check-case --opt=-O0 --flags=-fsanitize=undefined %s
// INSTANCES count_from: 2
// EACH-CALL count_from next: [[1, 2, 3], [10, 15, 20]]
// EACH-CALL count_from step: [[1], [5]]
// INSTANCES once: 1
// EVENTS once: ["enter", "suspend", "resume", "suspend", "resume", "return"]
// VALUES once value: [7, 8]
#include <coroutine>
#include <cstdio>
#include <exception>
#include <lstrace/lstrace.h>

struct Generator {
  struct promise_type {
    int current = 0;
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int value) {
      current = value;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<promise_type> handle;
  ~Generator() { handle.destroy(); }

  bool print_next() {
    handle.resume();
    if (!handle.done())
      std::printf("%d\n", handle.promise().current);
    return !handle.done();
  }
};

LSTRACE static Generator count_from(int next, int step) {
  for (int i = 0; i < 2; ++i) {
    co_yield next;
    next += step;
  }
}

LSTRACE static Generator once(int value) {
  co_yield value;
  ++value;
}

int main() {
  Generator ones = count_from(1, 1);
  Generator fives = count_from(10, 5);
  for (int i = 0; i < 3; ++i) {
    ones.print_next();
    fives.print_next();
  }
  Generator single = once(7);
  while (single.print_next()) {
  }
}

// Symmetric transfer between traced tasks does not grow the stack.
// RUN: %check-case %s
// INSTANCES child: 1000
// INSTANCES parent: 1
// LAST child input: 999
// LAST parent total: 499500
#include <coroutine>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <lstrace/lstrace.h>

struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Finish : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle self) noexcept {
      return self.promise().waiter;
    }
  };
  struct promise_type {
    int result = 0;
    std::coroutine_handle<> waiter = std::noop_coroutine();
    Task get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Finish final_suspend() noexcept { return {}; }
    void return_value(int value) { result = value; }
    void unhandled_exception() { std::terminate(); }
  };

  Handle handle;
  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  Handle await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  int await_resume() { return handle.promise().result; }
};

static bool stack_grew;

[[gnu::noinline]] static void watch_stack() {
  auto here = reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
  static const std::intptr_t first = here;
  stack_grew |= first - here > 4096;
}

LSTRACE static Task child(int input) {
  watch_stack();
  co_return input;
}

LSTRACE static Task parent() {
  int total = 0;
  for (int i = 0; i < 1000; ++i)
    total += co_await child(i);
  co_return total;
}

int main() {
  Task task = parent();
  task.handle.resume();
  std::printf("%d, stack grew: %d\n", task.await_resume(), stack_grew);
}

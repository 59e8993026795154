// A coroutine lambda in a selected function gets one instance id per call.
// RUN: %check-case %s
// INSTANCES run::lambda: 2
// EACH-CALL run::lambda amount: [[1, 2], [10, 20]]
// EVENTS run::lambda: ["enter", "suspend", "enter", "suspend", "resume", "return", "resume", "return"]
// CHANGES run total: [0, 20, 22]
// EVENTS run: ["enter", "return"]
#include <coroutine>
#include <cstdio>
#include <exception>
#include <lstrace/lstrace.h>

struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<> handle;
  ~Job() { handle.destroy(); }
};

LSTRACE static int run() {
  int total = 0;
  auto deposit = [&total](int amount) -> Job {
    co_await std::suspend_always{};
    amount *= 2;
    total += amount;
  };
  Job first = deposit(1);
  Job second = deposit(10);
  second.handle.resume();
  first.handle.resume();
  return total;
}

int main() { std::printf("%d\n", run()); }

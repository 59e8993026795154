// A coroutine can catch its own exception or be left by one.
// RUN: %check-case %s
// EVENTS recovers: ["enter", "suspend", "resume", "throw", "catch", "return"]
// VALUES recovers code: [3]
// VALUES recovers result: [0, 30]
// EVENTS fails: ["enter", "suspend", "resume", "throw", "unwind"]
// VALUES fails code: [4, 5]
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
    void unhandled_exception() { std::puts("job failed"); }
  };

  std::coroutine_handle<> handle;
  ~Job() { handle.destroy(); }
};

LSTRACE static Job recovers() {
  int result = 0;
  try {
    co_await std::suspend_always{};
    throw 3;
  } catch (int code) {
    result = code * 10;
  }
  std::printf("%d\n", result);
}

LSTRACE static Job fails(int code) {
  co_await std::suspend_always{};
  ++code;
  throw code;
}

int main() {
  recovers().handle.resume();
  fails(4).handle.resume();
}

// A ready awaiter logs nothing; await_suspend returning false logs both events.
// RUN: %check-case %s
// EVENTS immediate: ["enter", "return"]
// VALUES immediate got: [4, 9]
// EVENTS declined: ["enter", "suspend", "resume", "return"]
// VALUES declined got: [0, 6]
// INSTANCES immediate: 1
// INSTANCES declined: 1
#include <coroutine>
#include <cstdio>
#include <exception>
#include <lstrace/lstrace.h>

struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

struct Ready {
  int value;
  bool await_ready() { return true; }
  void await_suspend(std::coroutine_handle<>) {}
  int await_resume() { return value; }
};

struct Decline {
  int value;
  bool await_ready() { return false; }
  bool await_suspend(std::coroutine_handle<>) { return false; }
  int await_resume() { return value; }
};

LSTRACE static Detached immediate() {
  int got = co_await Ready{4};
  got += co_await Ready{5};
  std::printf("%d\n", got);
}

LSTRACE static Detached declined() {
  int got = 0;
  got = co_await Decline{6};
  std::printf("%d\n", got);
}

int main() {
  immediate();
  declined();
}

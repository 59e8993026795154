// Only a coroutine destroyed before its body finishes logs destroy.
// RUN: %check-case %s
// EVENTS abandoned: ["enter", "suspend", "resume", "suspend", "destroy"]
// VALUES abandoned stage: [1]
// EVENTS never_started: ["enter", "suspend", "destroy"]
// ABSENT never_started stage
// EVENTS finished: ["enter", "suspend", "resume", "return"]
// VALUES Guard::~Guard released: [5]
// INSTANCES never_started: 1
#include <coroutine>
#include <cstdio>
#include <exception>
#include <lstrace/lstrace.h>

struct Lazy {
  struct promise_type {
    Lazy get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<> handle;
  ~Lazy() { handle.destroy(); }
};

struct Guard {
  int id;
  LSTRACE ~Guard() {
    int released = id;
    std::printf("released %d\n", released);
  }
};

LSTRACE static Lazy abandoned() {
  Guard guard{5};
  int stage = 1;
  co_await std::suspend_always{};
  stage = 2;
  std::printf("stage %d\n", stage);
}

LSTRACE static Lazy never_started() {
  int stage = 1;
  std::printf("stage %d\n", stage);
  co_return;
}

LSTRACE static Lazy finished() {
  std::puts("finished");
  co_return;
}

int main() {
  abandoned().handle.resume();
  never_started();
  finished().handle.resume();
}

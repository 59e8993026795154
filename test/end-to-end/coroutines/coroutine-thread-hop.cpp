// A coroutine keeps its instance id as it resumes on two other threads.
// RUN: %check-case %s
// INSTANCES travel: 1
// EVENTS travel: ["enter", "suspend", "resume", "suspend", "resume", "return"]
// EACH-CALL travel place: [[0, 1, 2]]
// EACH-CALL travel distance: [[100, 101, 103]]
#include <coroutine>
#include <cstdio>
#include <exception>
#include <lstrace/lstrace.h>
#include <thread>

struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

static std::thread workers[2];
static thread_local int thread_number;

struct HopTo : std::suspend_always {
  int number;
  explicit HopTo(int number) : number(number) {}
  void await_suspend(std::coroutine_handle<> handle) {
    // The awaiter may be gone as soon as the new thread starts.
    int target = number;
    workers[target - 1] = std::thread([handle, target] {
      thread_number = target;
      handle.resume();
    });
  }
};

LSTRACE static Detached travel(int distance) {
  int place = thread_number;
  for (int hop = 1; hop <= 2; ++hop) {
    co_await HopTo(hop);
    place = thread_number;
    distance += place;
  }
  std::printf("%d %d\n", place, distance);
}

int main() {
  travel(100);
  workers[0].join();
  workers[1].join();
}

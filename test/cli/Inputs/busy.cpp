// Threads whose calls nest, recurse, throw and outlast many chunks, and which
// are still in them when the process aborts.
#include <atomic>
#include <coroutine>
#include <cstdlib>
#include <lstrace/lstrace.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

struct Counter {
  struct promise_type {
    Counter get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

static std::atomic<int> finished;

LSTRACE static int leaf(int n) { return n * 7 % 1000; }

LSTRACE __attribute__((noinline)) static void bump(int &total, int by) {
  total += by;
}

LSTRACE __attribute__((noinline)) static int descend(int depth,
                                                     const std::string &tag) {
  int sum = leaf(depth);
  if (depth % 11 == 10)
    throw std::runtime_error(tag);
  if (depth > 0)
    bump(sum, descend(depth - 1, tag));
  return sum;
}

LSTRACE static Counter count(int step) {
  for (int reached = 0;; reached += step)
    co_await std::suspend_always();
}

LSTRACE __attribute__((noinline)) static void park(int seed) {
  if (++finished == 3)
    std::abort();
  for (;;)
    pause();
}

LSTRACE static void serve(int seed, int rounds) {
  int early = seed * 100;
  int slots[8] = {};
  int caught = 0;
  Counter counter = count(seed);
  for (int round = 0; round < rounds; ++round) {
    try {
      slots[round % 7] =
          descend((round + seed) % (round % 50 ? 9 : 12), "round");
    } catch (const std::exception &) {
      ++caught;
    }
    if (round / 100 % 3 == seed)
      counter.handle.resume();
  }
  park(seed);
}

int main() {
  std::thread first(serve, 1, 700), second(serve, 2, 900);
  serve(0, 800);
}

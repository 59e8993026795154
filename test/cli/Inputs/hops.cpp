// Coroutines that start on one thread and go on on others. The argument is
// what the last child adds.
#include <coroutine>
#include <cstdlib>
#include <deque>
#include <lstrace/lstrace.h>
#include <thread>
#include <utility>

static std::deque<std::coroutine_handle<>> Queue;
static int Extra;

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

struct Hop : std::suspend_always {
  void await_suspend(std::coroutine_handle<> self) { Queue.push_back(self); }
};

LSTRACE static Task child(int amount) {
  co_await Hop();
  int twice = 2 * amount;
}

LSTRACE static Task serve(int id) {
  int total = id;
  co_await Hop();
  child(id == 2 ? Extra : 1);
  total += 10;
  co_await Hop();
  total += 100;
}

LSTRACE static Task forgotten(int id) { co_await std::suspend_always(); }

static void drain() {
  for (std::coroutine_handle<> next : std::exchange(Queue, {}))
    next.resume();
}

int main(int, char **argv) {
  Extra = std::atoi(argv[1]);
  serve(1);
  serve(2);
  forgotten(3);
  while (!Queue.empty())
    std::thread(drain).join();
}

// Requests that hop between two threads. With an argument, it crashes.
#include <coroutine>
#include <csignal>
#include <deque>
#include <lstrace/lstrace.h>
#include <string>
#include <thread>
#include <utility>

static std::deque<std::coroutine_handle<>> queue;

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
  void await_suspend(std::coroutine_handle<> self) { queue.push_back(self); }
};

struct Size {
  int width;
  int height;
};

struct Parcel {
  std::string label;
  Size size;
};

LSTRACE static int weigh(int id) { return 70000 + id; }

LSTRACE static void grow(Size *size, int by) { size->height += by; }

LSTRACE static Task handle(int id, int *billed) {
  int total = 0;
  for (int item = 0; item < 2; ++item) {
    co_await Hop();
    total += 100;
    weigh(id);
  }
  *billed = total + id;
}

static void drain() {
  for (std::coroutine_handle<> next : std::exchange(queue, {}))
    next.resume();
}

LSTRACE static void pack() {
  Parcel parcel = {"fragile glass, to be carried upright and never stacked, "
                   "whatever the driver says about the time and the weather",
                   {3, 4}};
  for (int step = 1; step <= 3; ++step)
    grow(&parcel.size, step);
  parcel.size = {5, 20};
  int cells[40] = {};
  for (int cell = 0; cell < 40; ++cell)
    cells[cell] = cell * cell;
}

LSTRACE static void fail() { std::raise(SIGSEGV); }

LSTRACE int main(int argc, char **) {
  pack();
  int billed = 0;
  for (int id = 500; id < 700; ++id)
    handle(id, &billed);
  while (!queue.empty())
    std::thread(drain).join();
  int joined = 1;
  if (argc > 1)
    fail();
}

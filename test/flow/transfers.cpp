// Through a coroutine's frame, an exception, a virtual call and atomics.
// RUN: %check-why %s
// WHY frame: worker doubled
// WHY thrown: main code
// WHY virt: main area
// WHY shared: main seen
#include <atomic>
#include <coroutine>
#include <thread>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

static Task worker(int id) {
  int base = 100;  // +frame
  int other = 100; // -frame
  co_await std::suspend_always();
  int doubled = 2 * id + base;
}

struct Failure {
  int line, code;
};

static void fail() {
  Failure failure;
  failure.line = 4; // -thrown
  failure.code = 4; // +thrown
  throw failure;
}

struct Shape {
  virtual int scaled(int by) = 0;
};
struct Square : Shape {
  int side;
  int scaled(int by) override { return side * by; } // +virt
};

static std::atomic<int> turn;

int main() {
  int id = 7; // +frame
  Task task = worker(id);
  std::thread([&] { task.handle.resume(); }).join();

  int code = 0;
  try {
    fail();
  } catch (const Failure &caught) {
    code = caught.code;
  }

  Square square;
  square.side = 3; // +virt
  int factor = 2;  // +virt
  Shape *shape = &square;
  int area = shape->scaled(factor);

  std::thread setter([] {
    int next = 1; // +shared
    turn = next;  // +shared
  });
  int seen = 0; // -shared
  while (!seen)
    seen = turn;
  setter.join();
}

// The program behind the samples. It makes each kind of event.
#include <coroutine>
#include <csetjmp>
#include <lstrace/lstrace.h>
#include <optional>
#include <string>
#include <vector>

struct Job {
  struct promise_type {
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

enum class Color { Red, Blue };

struct Order {
  std::string Item;
  std::vector<double> Prices;
  std::optional<Color> Paint;
  int Count : 4;
};

static std::jmp_buf Recovery;

LSTRACE static void jump() { std::longjmp(Recovery, 1); }
LSTRACE static void refuse(int Code) { throw Code; }

LSTRACE static Job wait(int Turns) {
  ++Turns;
  co_await std::suspend_always{};
}

LSTRACE int main() {
  Order Mine = {"tea", {1.5}, Color::Blue, -2};
  std::string &Item = Mine.Item;
  Item += ", and more than fits in the string itself";
  Job Waiting = wait(1);
  Waiting.Handle.resume();
  Waiting.Handle.destroy();
  try {
    refuse(7);
  } catch (int) {
    lstrace_mark("refused");
  }
  if (!setjmp(Recovery))
    jump();
  lstrace_pause();
  lstrace_resume();
  return [](int Status) { return Status; }(0);
}

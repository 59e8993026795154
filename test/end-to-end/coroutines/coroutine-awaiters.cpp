// await_suspend may throw, a member may be a coroutine that both yields and
// awaits, and a frame's variable may change while it is suspended.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=-flto %s
// RUN: %check-case --opt=-O2 --flags=-fsanitize=address %s
// EVENTS Source::run: ["enter", "suspend", "resume", "catch", "suspend", "resume", "suspend", "destroy"]
// VALUES Source::run label: ["long enough to be on the heap"]
// VALUES Source::run inbox: [0, 42]
// VALUES Source::run this->refusals: [1]
// ABSENT Source::run secret
// EVENTS stillborn: ["enter", "unwind"]
#include <coroutine>
#include <cstdio>
#include <lstrace/lstrace.h>
#include <string>

static bool refuses_to_start;
static int *mailbox;

struct Job {
  struct promise_type {
    Job get_return_object() {
      if (refuses_to_start)
        throw 1;
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int &place) {
      mailbox = &place;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

struct Refuse : std::suspend_always {
  void await_suspend(std::coroutine_handle<>) { throw 2; }
};

struct Source {
  int refusals = 0;

  LSTRACE Job run(std::string label, LSTRACE_SKIP int secret) {
    try {
      co_await Refuse{};
    } catch (int) {
      ++refusals;
    }
    int inbox = 0;
    co_yield inbox;
    std::printf("%s %d %d\n", label.c_str(), inbox, secret);
    co_await std::suspend_always{};
  }
};

LSTRACE static Job stillborn() { co_return; }

int main() {
  Source source;
  Job job = source.run("long enough to be on the heap", 3);
  *mailbox = 42;
  job.handle.resume();
  job.handle.destroy();
  refuses_to_start = true;
  try {
    stillborn();
  } catch (int) {
    std::puts("refused");
  }
}

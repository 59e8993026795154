// Makes the race in bank.cpp repeatable. The main thread goes first. If UNLUCKY
// is set, the other thread's whole deposit runs in the middle of the first.
#include <cstdlib>
#include <semaphore>
#include <unistd.h>

static std::counting_semaphore<> other_may_start(0), other_is_done(0);

static bool is_main_thread() { return gettid() == getpid(); }

void wait_for_turn() {
  struct Done {
    ~Done() { other_is_done.release(); }
  };
  if (is_main_thread())
    return other_may_start.release();
  static thread_local Done when_thread_ends;
  other_may_start.acquire();
}

void thread_may_pause() {
  if (is_main_thread() && std::getenv("UNLUCKY")) {
    other_may_start.release();
    other_is_done.acquire();
  }
}

// Concurrent threads are recorded up to and including thread_local destructors.
// RUN: %check-case %s
// EACH-CALL work sum: [[0, 1, 2, 3], [0, 10, 20, 30], [0, 100, 200, 300]]
// EACH-CALL Tally::~Tally flushed: [[3], [30], [300], [7]]
#include <atomic>
#include <cstdio>
#include <lstrace/lstrace.h>
#include <thread>

static std::atomic<int> grand_total;

struct Tally {
  int pending = 0;
  LSTRACE ~Tally() {
    int flushed = pending;
    grand_total += flushed;
  }
};

static thread_local Tally tally;

LSTRACE static int work(int step) {
  int sum = 0;
  for (int i = 0; i < 3; ++i)
    sum += step;
  return sum;
}

static void thread_main(int step) {
  // Constructed before the thread's first record, so it is destroyed late.
  Tally &mine = tally;
  mine.pending = work(step);
}

int main() {
  tally.pending = 7;
  std::thread threads[] = {std::thread(thread_main, 1),
                           std::thread(thread_main, 10),
                           std::thread(thread_main, 100)};
  for (std::thread &thread : threads)
    thread.join();
  std::printf("%d\n", grand_total.load());
}

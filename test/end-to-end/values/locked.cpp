// A vector that is passed by reference, and locked only then, shows elements
// that it once held, or is unknown. It never shows freed memory.
// RUN: %lstrace-clang++ -std=c++20 -O2 -pthread %s -o %t && rm -f %t.trace
// RUN: env LSTRACE_OPTIONS=output=%t.trace:size=4M %t
// RUN: %lstrace show --json %t.trace | grep '"path":"prices"' \
// RUN:   | grep -o '"value":\[[^]]*\]' > %t.values
// RUN: not grep -vE '\[((100[0-6],){7}100[0-6])?\]' %t.values
#include <atomic>
#include <lstrace/lstrace.h>
#include <mutex>
#include <thread>
#include <vector>

LSTRACE static size_t count(std::mutex &lock, const std::vector<long> &prices) {
  std::lock_guard held(lock);
  return prices.size();
}

int main() {
  std::mutex lock;
  std::vector<long> prices;
  std::atomic<bool> isDone = false;
  std::thread writer([&] {
    for (long round = 0; !isDone; ++round) {
      std::lock_guard held(lock);
      prices = std::vector<long>(8, 1000 + round % 7);
    }
  });
  for (int round = 0; round < 20000; ++round)
    count(lock, prices);
  isDone = true;
  writer.join();
  count(lock, prices);
}

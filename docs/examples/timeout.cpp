// A local changes, though its function never assigns to it again.
#include <cstdio>
#include <vector>

struct Limits {
  int retries;
  int timeout_ms;
  int dropped;
};

static std::vector<int *> counters;

__attribute__((noinline)) void register_counter(int *counter) {
  counters.push_back(counter);
}

static void reset_counters() {
  for (int *counter : counters)
    *counter = 0;
}

__attribute__((noinline)) void on_tick(int tick) {
  if (tick == 7000)
    reset_counters();
}

__attribute__((noinline)) int run_session(int ticks) {
  Limits limits{3, 3000, 0};
  register_counter(&limits.timeout_ms);
  for (int tick = 0; tick < ticks; ++tick) {
    on_tick(tick);
    if (tick % 1000 == 999)
      ++limits.dropped;
  }
  counters.clear();
  return limits.timeout_ms;
}

int main() {
  int timeout_ms = run_session(10000);
  std::printf("timeout_ms=%d expected=3000\n", timeout_ms);
  return timeout_ms != 3000;
}

// Another thread may be halfway through assigning to a vector that is passed by
// reference. The vector is then unknown, even in a call that has been inlined.
// RUN: %lstrace-clang++ -std=c++20 -O2 -pthread %s -o %t && rm -f %t.trace
// RUN: env LSTRACE_OPTIONS=output=%t.trace %t
// RUN: %lstrace show %t.trace | FileCheck %s
#include <algorithm>
#include <cstring>
#include <lstrace/lstrace.h>
#include <thread>
#include <vector>

std::vector<long> prices;

LSTRACE static void look(const std::vector<long> &shared) {}

static void setEnds(const long *first, const long *last) {
  const long *ends[] = {first, last, last};
  std::memcpy(static_cast<void *>(&prices), static_cast<void *>(ends),
              sizeof ends);
}

int main() {
  std::thread([] {}).join();
  std::vector<long> one(9, 1), other(9, 1);
  const long *low = std::min(one.data(), other.data());
  const long *high = std::max(one.data(), other.data());

  setEnds(low, low + 9);
  look(prices);
  // CHECK: look(shared=[1, 1, 1, 1, 1, 1, 1, 1, 1])
  setEnds(low, high + 9);
  look(prices);
  // CHECK: look(shared=<unreadable>)
  setEnds(nullptr, nullptr);
}

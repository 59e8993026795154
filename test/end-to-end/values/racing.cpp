// A container that another thread is changing is marked or shown, and harms
// nobody.
// RUN: %lstrace-clang++ -std=c++20 -O2 -pthread %s -o %t && rm -f %t.trace
// RUN: env LSTRACE_OPTIONS=output=%t.trace:size=4M %t
// RUN: %lstrace show --json %t.trace | grep '"path":"shared"' | tail -n1 | FileCheck %s
// CHECK: "value":{"names":[],"chain":[],"row":[],"queue":[]}
#include <atomic>
#include <deque>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <string>
#include <thread>
#include <vector>

struct Shared {
  std::map<int, std::string> names;
  std::list<int> chain;
  std::vector<int> row;
  std::deque<int> queue;
};

LSTRACE static void look(const Shared &shared) {}

int main() {
  Shared shared;
  std::atomic<bool> isDone = false;
  std::thread writer([&] {
    for (int round = 0; round < 300; ++round) {
      for (int key = 0; key < 200; ++key) {
        shared.names[key * 7 % 200].assign(key, 'x');
        shared.chain.push_front(key);
        shared.queue.push_front(key);
      }
      // Large enough to be unmapped when it is freed.
      shared.row.resize(1 << 16);
      shared = {};
    }
    isDone = true;
  });
  while (!isDone)
    look(shared);
  writer.join();
  look(shared);
}

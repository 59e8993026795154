// `writes` prints the member that was asked for, and only real writers.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang++ -O2 --lstrace-all %s -o app
// RUN: %lstrace run --keep=new/folder -- ./app | FileCheck %s --check-prefix=SHOW
// SHOW: stats = {lock={_M_mutex={...}}, total=42}
// RUN: %lstrace writes new/folder/*/* main stats.total | FileCheck %s --implicit-check-not=join
// CHECK:      {{^}}stats.total = 42 {{.*}}main
// CHECK-NEXT: {{^}}shared.total = 7 work
// RUN: %lstrace writes --json new/folder/*/* main stats.total | FileCheck %s --check-prefix=JSON
// JSON-COUNT-2: "event":"store"
// JSON-NEXT:    "callee":"std::thread::join"{{.*}}"repeat":true
#include <mutex>
#include <thread>

struct Stats {
  std::mutex lock;
  long total = 42;
};

static void work(Stats &shared) { shared.total = 7; }

int main() {
  Stats stats;
  std::thread(work, std::ref(stats)).join();
}

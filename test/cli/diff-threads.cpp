// Thread handles and a mutex's owner differ in each run, and are no difference.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang++ --lstrace-all -Wno-pass-failed %s -o app
// RUN: env LSTRACE_OPTIONS=output=a ./app && env LSTRACE_OPTIONS=output=b ./app
// RUN: %lstrace show --full a | FileCheck %s
// CHECK-DAG: _M_thread
// CHECK-DAG: __owner
// RUN: %lstrace diff a b

// The members beside them still count.
// RUN: env LSTRACE_OPTIONS=output=c MORE=1 ./app
// RUN: not %lstrace diff a c | FileCheck %s --check-prefix=OTHER
// OTHER: c: queue = {{.*}}length=1
#include <cstdlib>
#include <lstrace/lstrace.h>
#include <mutex>
#include <thread>

struct Queue {
  int length;
  std::mutex lock;
};

static void inspect(Queue &queue) {}

int main() {
  std::thread worker([] {});
  worker.join();
  pthread_t self = pthread_self();
  LSTRACE_SKIP Queue shared{std::getenv("MORE") != nullptr};
  std::lock_guard guard(shared.lock);
  inspect(shared);
}

// pthread_exit unwinds traced frames, runs destructors and keeps its result.
// RUN: %check-case %s
// EVENTS leave: ["enter", "unwind"]
// EVENTS worker: ["enter", "unwind"]
// VALUES worker stage: [1]
// VALUES leave code: [40, 42]
// EVENTS Guard::~Guard: ["enter", "return"]
// VALUES Guard::~Guard released: [9]
#include <cstdio>
#include <lstrace/lstrace.h>
#include <pthread.h>

static int outcome;

struct Guard {
  int id;
  LSTRACE ~Guard() {
    int released = id;
    std::printf("released %d\n", released);
  }
};

LSTRACE static void leave(int code) {
  code += 2;
  outcome = code;
  pthread_exit(&outcome);
}

LSTRACE static void *worker(void *) {
  Guard guard{9};
  int stage = 1;
  leave(40);
  stage = 2;
  std::printf("stage %d\n", stage);
  return nullptr;
}

int main() {
  pthread_t thread;
  void *result = nullptr;
  pthread_create(&thread, nullptr, worker, nullptr);
  pthread_join(thread, &result);
  std::printf("%d\n", *static_cast<int *>(result));
}

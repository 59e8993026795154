// Against a run with another schedule, the write that came at another moment is
// named. The semaphore stands in for the scheduler.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ %with-flow -std=c++20 -pthread %s -o app
// RUN: %record good.lstrace ./app in-time
// RUN: not --crash %record bad.lstrace ./app
// RUN: %lstrace explain --json bad.lstrace --against good.lstrace > answer
// RUN: %names-causes %s < answer
// RUN: FileCheck %s < answer
// CHECK-DAG: "path":"Rows[1]",{{.*}}"missing":true
// CHECK-DAG: "path":"Balance",{{.*}}"value":0,{{.*}}"expected":500

#include <atomic>
#include <cassert>
#include <semaphore.h>
#include <thread>
#include <unistd.h>

std::atomic<int> Version, Rows[2];
sem_t Waiting, Resumed;

static void mayBePreempted(bool IsLate) {
  if (!IsLate)
    return;
  sem_post(&Waiting);
  sem_wait(&Resumed);
}

static void commit(bool IsLate) {
  Version = 1;
  mayBePreempted(IsLate);
  Rows[1] = 500; // cause
  sem_post(&Waiting);
}

int main(int Count, char **) {
  sem_init(&Waiting, 0, 0);
  sem_init(&Resumed, 0, 0);
  int Seed = getpid(); // decoy
  for (int Round = Seed % 5; Round >= 0; --Round)
    Rows[0] += Round; // decoy
  std::jthread Writer(commit, Count == 1);
  sem_wait(&Waiting);
  int Balance = 500;
  if (Version == 1)
    Balance = Rows[1]; // cause
  assert(Balance == 500);
}

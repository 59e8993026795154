// The one request that hangs keeps its variables, however many calls of its
// function came before it, and whichever threads overwrite its records.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang --lstrace-all -O2 -pthread %s -o server
// RUN: bash -ec 'for Size in 1M 8M; do for Way in spins sleeps; do rm -f trace copy; \
// RUN:   LSTRACE_OPTIONS=output=trace:size=$Size not --crash ./server $Way; \
// RUN:   for File in trace copy; do %lstrace stack --json $File | FileCheck %s; done; done; done'
#include <lstrace/lstrace.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

__attribute__((noinline)) static void churn(long Steps) {
  for (long Step = 0; Step < Steps; ++Step)
    __asm__ volatile("" : : "r"(Step));
}

static void *work(void *Unused) {
  churn(6000000);
  return Unused;
}

static void waitForOtherThreads(void) {
  pthread_t Workers[3];
  for (int Each = 0; Each < 3; ++Each)
    pthread_create(&Workers[Each], NULL, work, NULL);
  for (int Each = 0; Each < 3; ++Each)
    pthread_join(Workers[Each], NULL);
}

// CHECK: "function":"handle",{{.*}}"variables":{
// CHECK-SAME: "Early":-14
// CHECK-SAME: "Stage":2
__attribute__((noinline)) static void handle(int Id, long Steps, int Sleeps) {
  int Early = Id * 2;
  int Stage = 1;
  for (long Step = 0; Step < Steps; ++Step) {
    if (Step == 100000)
      Stage = 2;
    __asm__ volatile("" : : "r"(Stage));
  }
  if (Id >= 0)
    return;
  if (Sleeps)
    waitForOtherThreads();
  lstrace_snapshot("copy");
  raise(SIGKILL);
}

// CHECK: "function":"main"
// CHECK-DAG: "Port":617
// CHECK-DAG: "Id":40
int main(int Count, char **Arguments) {
  int Port = 617, Sleeps = strcmp(Arguments[1], "sleeps") == 0;
  int Id = 0;
  for (; Id < 40; ++Id)
    handle(Id, 90000, Sleeps);
  handle(-7, Sleeps ? 300000 : 6000000, Sleeps);
  return Port;
}

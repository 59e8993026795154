// --ever sees a value that another thread stored and then replaced, while the
// call itself did nothing.
// RUN: %lstrace-clang -O2 -pthread --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace show %t.lstrace --function await --ever 'job->state == 5' | FileCheck %s --implicit-check-not='await('
// CHECK: await({{.*}}, failing=1)

#include <pthread.h>

struct Job {
  int state;
  int failing;
};

static void *work(void *argument) {
  struct Job *job = argument;
  job->state = job->failing ? 5 : 2;
  job->state = 0;
  return 0;
}

static void await(struct Job *job, int failing) {
  job->state = 1;
  job->failing = failing;
  pthread_t worker;
  pthread_create(&worker, 0, work, job);
  pthread_join(worker, 0);
}

int main(void) {
  static struct Job job;
  await(&job, 0);
  await(&job, 1);
  await(&job, 0);
}

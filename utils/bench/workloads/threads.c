// The loop of stores.c, in one thread or in two at once.
// Prints the checksum, then the slower thread's nanoseconds per store on
// standard error.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct Worker {
  pthread_t thread;
  uint32_t rounds, checksum;
  double ns;
};

__attribute__((noinline)) uint32_t churn(uint32_t rounds) {
  uint32_t sum = 0;
  for (uint32_t i = 0; i < rounds; ++i) {
    uint32_t scaled = i * 2654435761u;
    uint32_t mixed = scaled ^ scaled >> 15;
    sum += mixed;
  }
  return sum;
}

static void *work(void *argument) {
  struct Worker *worker = argument;
  worker->checksum = churn(worker->rounds / 8); // Warms the ring.
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  worker->checksum += churn(worker->rounds);
  clock_gettime(CLOCK_MONOTONIC, &end);
  worker->ns =
      (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
  return NULL;
}

int main(int argc, char **argv) {
  uint32_t rounds = argc > 1 ? atol(argv[1]) : 1;
  int count = argc > 2 && atoi(argv[2]) > 1 ? 2 : 1;
  struct Worker workers[2] = {{.rounds = rounds}, {.rounds = rounds}};
  for (int i = 0; i < count; ++i)
    pthread_create(&workers[i].thread, NULL, work, &workers[i]);
  double slowest = 0;
  for (int i = 0; i < count; ++i) {
    pthread_join(workers[i].thread, NULL);
    if (workers[i].ns > slowest)
      slowest = workers[i].ns;
  }
  printf("%u\n", workers[0].checksum);
  fprintf(stderr, "%.3f\n", slowest / (rounds * 4.0));
  return 0;
}

// Every value follows from the round, so any stop can be checked.
#include <pthread.h>

static long square(long number) {
  long result = number * number;
  return result;
}

struct Tally {
  long odd, even;
};

static void count(struct Tally *tally, long round) {
  ++*(round % 2 ? &tally->odd : &tally->even);
}

static void *work(void *unused) {
  long sum = 0;
  struct Tally tally = {0, 0};
  for (long round = 0; round < 6000; ++round) {
    long squared = square(round);
    sum += squared;
    count(&tally, round);
  }
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, work, 0);
  work(0);
  pthread_join(other, 0);
  return 0;
}

// Counts in a way that shows any lost, repeated or torn record.
//   stress THREADS STEPS [at-once | in-turn | crowd | storm | migrate |
//                         snapshots] [SLOWDOWN [MICROSECONDS_TO_LIVE]]
#define _GNU_SOURCE // NOLINT
#include <lstrace/lstrace.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

struct Block {
  unsigned long Copies[6];
};

static long Steps;
/// Each thread keeps its chunk until all have counted.
static int Crowds;
static pthread_barrier_t Start;
static _Thread_local volatile long Signals;

__attribute__((noinline)) LSTRACE static unsigned long mix(long Input) {
  return Input * 0x9e3779b97f4a7c15UL;
}

LSTRACE static void onSignal(int Number) {
  (void)Number;
  long Step = Signals++;
  unsigned long Mixed = mix(Step);
  struct Block Large = {{Mixed, Mixed, Mixed, Mixed, Mixed, Mixed}};
  (void)Large;
}

LSTRACE static void count(long Limit) {
  for (long Step = 0; Step < Limit; ++Step) {
    unsigned long Mixed = mix(Step);
    if (Step % 16 == 0) {
      struct Block Large = {{Mixed, Mixed, Mixed, Mixed, Mixed, Mixed}};
      (void)Large;
    }
  }
}

static void *work(void *Together) {
  if (Together)
    pthread_barrier_wait(&Start);
  count(Steps);
  if (Crowds)
    pthread_barrier_wait(&Start);
  return NULL;
}

static void startStorm(long Interval) {
  static char Stack[1 << 14];
  sigaltstack(&(stack_t){.ss_sp = Stack, .ss_size = sizeof Stack}, NULL);
  struct sigaction Action = {.sa_handler = onSignal, .sa_flags = SA_ONSTACK};
  sigaction(SIGALRM, &Action, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, Interval}, {0, Interval}},
            NULL);
}

static void dieIn(long Microseconds) {
  timer_t Timer;
  timer_create(
      CLOCK_MONOTONIC,
      &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
      &Timer);
  timer_settime(Timer, 0,
                &(struct itimerspec){.it_value = {0, 1000 * Microseconds}},
                NULL);
}

/// Moves the thread from one processor to the other, until it has ended.
static void herd(pthread_t Thread) {
  for (int Move = 0; pthread_tryjoin_np(Thread, NULL); ++Move) {
    cpu_set_t Processors;
    CPU_ZERO(&Processors);
    CPU_SET(Move % 2, &Processors);
    pthread_setaffinity_np(Thread, sizeof Processors, &Processors);
  }
}

/// Ends the process, so the threads may be given any number of steps.
static void takeSnapshots(void) {
  count(1);
  for (char Name[] = "0.copy"; Name[0] <= '5'; ++Name[0])
    if (usleep(2000) || lstrace_snapshot(Name))
      _exit(1);
  _exit(0);
}

int main(int Count, char **Arguments) {
  static pthread_t Threads[1024];
  int ThreadCount = (int)strtol(Arguments[1], NULL, 10);
  Steps = strtol(Arguments[2], NULL, 10);
  const char *How = Count > 3 ? Arguments[3] : "at-once";
  Crowds = strcmp(How, "crowd") == 0;
  if (strcmp(How, "storm") == 0)
    startStorm(40 * (Count > 4 ? strtol(Arguments[4], NULL, 10) : 1));
  if (Count > 5)
    dieIn(strtol(Arguments[5], NULL, 10));
  if (ThreadCount == 0) {
    count(Steps);
  } else if (strcmp(How, "in-turn") == 0) {
    for (int Index = 0; Index < ThreadCount; ++Index) {
      pthread_create(Threads, NULL, work, NULL);
      pthread_join(Threads[0], NULL);
    }
  } else {
    pthread_barrier_init(&Start, NULL, ThreadCount);
    for (int Index = 0; Index < ThreadCount; ++Index)
      pthread_create(&Threads[Index], NULL, work, &Start);
    if (strcmp(How, "snapshots") == 0)
      takeSnapshots();
    for (int Index = 0; Index < ThreadCount; ++Index)
      if (strcmp(How, "migrate") == 0)
        herd(Threads[Index]);
      else
        pthread_join(Threads[Index], NULL);
  }
  puts("done");
  return 0;
}

// Drives the runtime's shared state from threads that come and go: start-up,
// registration, the pool, the file, and instance ids. It is built with the
// runtime's sources, under ThreadSanitizer.
#include "Thread.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

using namespace lstrace::format;

static const uint8_t Table[16] = {1};
static struct {
  Module Unit = {Table, sizeof Table, 1, 0, 0};
  Cell Run = recordHeader(0, 16) | CellIsNew;
  uint8_t Role = RunWritesBefore;
} Registered;

static int Steps, Rounds;

static void *work(void *) {
  LSTRACE_HOOK(record_1_1)(LSTRACE_HOOK(new_instance)(), 1, &Registered.Run);
  uint8_t Bytes[256] = {};
  uint32_t Header = recordHeader(1, sizeof Header + sizeof Bytes);
  for (int Step = 0; Step < Steps; ++Step)
    lstrace::runtime::thisThread().append(&Header, sizeof Header, Bytes,
                                          sizeof Bytes);
  return nullptr;
}

/// Joins its own threads, so that no other spawner is ordered after them.
static void *spawn(void *) {
  for (int Round = 0; Round < Rounds; ++Round) {
    pthread_t Worker;
    pthread_create(&Worker, nullptr, work, nullptr);
    pthread_join(Worker, nullptr);
  }
  return nullptr;
}

int main(int, char **Arguments) {
  Steps = atoi(Arguments[1]);
  Rounds = atoi(Arguments[2]);
  pthread_t Spawners[8];
  for (pthread_t &Spawner : Spawners)
    pthread_create(&Spawner, nullptr, spawn, nullptr);
  for (pthread_t Spawner : Spawners)
    pthread_join(Spawner, nullptr);
  puts("done");
}

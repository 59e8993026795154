// Stores that the program orders, by a join and by a mutex, are listed so.
// RUN: %lstrace-clang++ -O2 -pthread --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace writes %t.lstrace main level | FileCheck %s --implicit-check-not=perhaps
// RUN: %lstrace show --interleave %t.lstrace | FileCheck %s
// CHECK: level = 1
// CHECK: level = 2
// CHECK: level = 3
// CHECK: level = 4

// So they are where a hot function takes the lock and waits.
// RUN: echo 'fun:lockWhenRaised=hot' > %t.list
// RUN: %lstrace-clang++ -O2 -pthread --lstrace-all --lstrace-list=%t.list %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace writes %t.lstrace main level | FileCheck %s --implicit-check-not=perhaps

// With no clock to go by, the order is said not to be known.
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace:clock=coarse %t
// RUN: %lstrace writes %t.lstrace main level | FileCheck %s --check-prefix=COARSE
// COARSE: (perhaps before the last one)

#include <pthread.h>

long level;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
bool raised;

void *set(void *) {
  level = 1;
  return nullptr;
}

void *raise(void *) {
  pthread_mutex_lock(&lock);
  level = 3;
  __atomic_store_n(&raised, true, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&lock);
  return nullptr;
}

void lockWhenRaised() {
  while (!__atomic_load_n(&raised, __ATOMIC_ACQUIRE))
    ;
  pthread_mutex_lock(&lock);
}

int main() {
  pthread_t other;
  pthread_create(&other, nullptr, set, nullptr);
  pthread_join(other, nullptr);
  level = 2;
  pthread_create(&other, nullptr, raise, nullptr);
  lockWhenRaised();
  level = 4;
  pthread_mutex_unlock(&lock);
  return pthread_join(other, nullptr);
}

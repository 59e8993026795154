// Traced code is loaded while another thread keeps setting a handler. Each
// signal must still reach the handler that was set last, and a wild pointer
// must do no harm to a thread that has the faults blocked.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang -O1 -shared -fPIC %S/Inputs/look.c -o liblook.so
// RUN: %clang -O1 -pthread %s -o loader
// RUN: seq 50 | env LSTRACE_OPTIONS=output=trace.%%p xargs -I{} ./loader
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static void (*_Atomic Look)(const char *Text);
static atomic_int Turns, Handled;

static void lookAtWild(int Mark) {
  Handled = Mark;
  if (Look)
    Look((char *)(1L << 40));
}
static void onEven(int Signal) { lookAtWild(0); }
static void onOdd(int Signal) { lookAtWild(1); }

static void *setHandlers(void *Unused) {
  for (int Left = 100; Left; Left -= Look != NULL) {
    int Mark = ++Turns % 2;
    struct sigaction Action = {.sa_handler = Mark ? onOdd : onEven};
    sigfillset(&Action.sa_mask);
    sigaction(SIGUSR1, &Action, NULL);
    raise(SIGUSR1);
    if (Handled != Mark)
      abort();
  }
  return Unused;
}

int main(void) {
  pthread_t Setter;
  pthread_create(&Setter, NULL, setHandlers, NULL);
  while (!Turns)
    continue;
  Look = dlsym(dlopen("./liblook.so", RTLD_NOW), "look");
  return pthread_join(Setter, NULL);
}

// A function that is inlined into a running event loop can be switched on.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ -O2 --lstrace-all --lstrace-dormant %s -o program
// RUN: %lstrace run --json -- ./program | grep '"store"' | FileCheck %s
//
// CHECK: "call":1,{{.*}}"value":3,
// CHECK-NEXT: "value":13,
// CHECK-NEXT: "value":23,
// CHECK-NOT: "store"
#include <atomic>
#include <lstrace/lstrace.h>
#include <stdlib.h>

static std::atomic<bool> Stop;
static int Turn;

static void handle(int Event) { (void)Event; }

static void nextTurn() {
  if (++Turn % 10 == 3)
    lstrace_on("handle");
  else
    lstrace_off("handle");
  Stop = Turn == 20;
  if (Turn == 30)
    exit(0);
}

static void untilStopped() {
  while (!Stop) {
    nextTurn();
    handle(Turn);
  }
}

static void forever() {
  for (;;) {
    nextTurn();
    handle(Turn);
  }
}

int main() {
  while (Turn < 10) {
    nextTurn();
    handle(Turn);
  }
  untilStopped();
  forever();
}

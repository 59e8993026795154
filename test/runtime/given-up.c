// A function whose long calls keep ending within the ring is no longer scanned.
// Its last call then has no old value, while its caller still has its own.
// RUN: %lstrace-clang --lstrace-all -O2 %s -o %t && rm -f %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace:size=1M:clock=coarse not --crash %t
// RUN: %lstrace stack --json %t.lstrace | FileCheck %s
#include <signal.h>

// CHECK: "function":"churn",{{.*}}"variables":{
// CHECK-NOT: "Stage"
// CHECK-SAME: "Step":2000000
// CHECK-NOT: "Stage"
__attribute__((noinline)) static void churn(long Steps) {
  int Stage = 1;
  for (long Step = 0; Step < Steps; ++Step) {
    if (Step == 100000)
      Stage = 2;
    __asm__ volatile("" : : "r"(Stage));
  }
  if (Steps > 100000)
    raise(SIGKILL);
}

// CHECK: "function":"main"
// CHECK-DAG: "Port":617
// CHECK-DAG: "Round":30
int main(void) {
  int Port = 617;
  for (int Round = 0; Round <= 30; ++Round)
    churn(Round < 30 ? 50000 : 2000000);
  return Port;
}

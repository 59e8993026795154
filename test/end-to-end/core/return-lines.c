// A sole return statement gives the event its line, at every level.
// RUN: %lstrace-clang -O0 --lstrace-all %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t
// RUN: %lstrace show --json %t.trace | grep '"return"' | FileCheck %s
// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t
// RUN: %lstrace show --json %t.trace | grep '"return"' | FileCheck %s
struct Small {
  int values[3];
} small;

struct Large {
  long values[5];
} large;

struct Small in_registers(int n) {
  int unused = n;
  // CHECK: "function":"in_registers",{{.*}}"line":[[@LINE+1]],
  return small;
}

struct Large in_memory(int n) {
  int unused = n;
  // CHECK: "function":"in_memory",{{.*}}"line":[[@LINE+1]],
  return large;
}

int from_loop(int n) {
  for (;;) {
    int next = ++n;
    if (next > 2)
      // CHECK: "function":"from_loop",{{.*}}"line":[[@LINE+1]],
      return next;
  }
}

int main(void) {
  in_registers(1);
  in_memory(1);
  from_loop(1);
}

// A return has the same line at every level: its statement's, where clang
// leaves a sign of that.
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

struct Small named(int n) {
  struct Small result = {n};
  int unused = n;
  return result;
  // CHECK: "function":"named",{{.*}}"line":[[@LINE+1]],
}

int main(void) {
  in_registers(1);
  in_memory(1);
  from_loop(1);
  named(1);
}

// Calls that outlast the ring keep the last value of each variable, however
// long ago and however it was written, and no older one.
// RUN: rm -rf %t && mkdir %t && cd %t
// A small ring carries values at once, and a large one when it reuses a chunk.
// DEFINE: %{check} = bash -ec 'for Size in 1M 8M; do rm -f trace; \
// DEFINE:   LSTRACE_OPTIONS=output=trace:size=$Size not --crash ./serve; \
// DEFINE:   %lstrace stack --json trace | FileCheck %s; done'
// RUN: %lstrace-clang++ --lstrace-all -O2 %s -o serve && %{check}
// RUN: %lstrace-clang++ --lstrace-all -O0 %s -o serve && %{check}
#include <csetjmp>
#include <csignal>
#include <string>

static std::jmp_buf Recovery;

[[gnu::noinline]] static long triple(long Number) { return Number * 3; }
[[gnu::noinline]] static void fail() { std::longjmp(Recovery, 1); }
[[gnu::noinline]] static void set(int &Target, int Value) { Target = Value; }
static int inlined(int Value) { return triple(Value); }

// A finished call of the same function writes the same runs.
[[gnu::noinline]] static void serve(int Id, const char *Name, long Rounds) {
  int Limit = Id + 1;
  int First = 0, Second = 0, Returned = 0;
  volatile int Rare = 0, BeforeJump = 0;
  std::string Text(20, Name[0]);
  Id = 5;
  for (long Round = 0; Round < Rounds; ++Round) {
    triple(Round);
    if (Round == 30000 || Round == 70001)
      Rare = Round;
    if (Round == 40000 || Round == 41000)
      set(Round == 40000 ? First : Second, Round);
    if (Round == 50000)
      Returned = inlined(7);
    if (Round == 60000)
      serve(1, "inner", 10);
    if (Round == 80000) {
      BeforeJump = 9;
      if (!setjmp(Recovery))
        fail();
    }
  }
  if (Rounds > 10)
    raise(SIGKILL);
}

// CHECK: "function":"serve"
// CHECK-DAG: "Id":5
// CHECK-DAG: "Limit":618
// CHECK-DAG: "First":40000
// CHECK-DAG: "Second":41000
// CHECK-DAG: "Returned":21
// CHECK-DAG: "Rare":70001
// CHECK-DAG: "BeforeJump":9
// CHECK-DAG: "Text":"oooooooooooooooooooo"
// CHECK-DAG: "Round":600000
// CHECK: "function":"main"
// CHECK-SAME: "Port":617
int main() {
  int Port = 617;
  serve(Port, "outer", 600000);
}

// Calls of an inline function share a reading of the clock, but only if the
// linker has picked a traced copy.
// RUN: %clang++ -O2 -DOTHER -c %s -o %t.plain.o
// RUN: %lstrace-clang++ -O2 --lstrace-all -c %s -o %t.traced.o
// RUN: %lstrace-clang++ -O0 --lstrace-all -DOTHER -c %s -o %t.unoptimized.o
// DEFINE: %{times} = rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t && \
// DEFINE:   %lstrace show --json %t.trace | %python %S/Inputs/times.py
// RUN: %lstrace-clang++ %t.plain.o %t.traced.o -o %t && %{times} | FileCheck %s
// RUN: %lstrace-clang++ %t.unoptimized.o %t.traced.o -o %t && %{times} | FileCheck %s
// RUN: %lstrace-clang++ %t.traced.o %t.plain.o -o %t && %{times} | FileCheck %s
// RUN: %lstrace-clang++ -O2 --lstrace-all -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

extern "C" {
int lateCallback(int Value);

NOINLINE inline int quick(int Value) { return Value + 1; }

NOINLINE inline int rests(int Value) {
  usleep(20000);
  return Value;
}

NOINLINE inline int restsAndCalls(int Value) {
  usleep(20000);
  return lateCallback(Value);
}

NOINLINE inline int callsAndRests(int Value) {
  Value = quick(Value);
  usleep(20000);
  return Value;
}

#ifdef OTHER
int (*Copies[])(int) = {rests, restsAndCalls, callsAndRests};
#else
NOINLINE int lateCallback(int Value) { return Value + 2; }

// CHECK: slowByCopy lasts
// IR-LABEL: define {{.*}} @slowByCopy(
// IR: asm sideeffect "{{.*}}movl $$[[#TICKET:]], %fs:20
// IR-NEXT: invoke {{.*}} @rests(
// IR: asm sideeffect "{{.*}}subl $$[[#TICKET - 1]], %fs:20
// IR: @__lstrace_v3_leave_
NOINLINE int slowByCopy(int Value) { return rests(Value); }

// CHECK-NEXT: lateCallback follows a rest
NOINLINE int early(int Value) { return restsAndCalls(Value); }

// CHECK-NEXT: slowAfterCallback lasts
NOINLINE int slowAfterCallback(int Value) { return callsAndRests(Value); }
#endif
}

#ifndef OTHER
int main(int Count, char **) {
  return !slowAfterCallback(early(slowByCopy(Count)));
}
#endif

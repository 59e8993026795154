// After the optimizer, markers become runs that share a record.
// RUN: %lstrace-clang -O2 -fno-unroll-loops -fno-discard-value-names -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='call {{.*}}@__lstrace_log'
// RUN: %clang -O0 %emit-ir %s | %opt -S -passes=lstrace-instrument,lstrace-lower,verify | FileCheck %s --check-prefix=O0 --implicit-check-not=sideeffect
#include <lstrace/lstrace.h>

// Its locals stay in registers, its constants are in the table, and one value
// gives all the others. With no loop and no call, it needs no token.
// CHECK-LABEL: define {{.*}} @leaf(
// CHECK-NOT: alloca
// CHECK: call preserve_allcc { i64, i64 } @__lstrace_v3_record_0_1({{.*}}@lstrace.module
// CHECK-NOT: call {{[^"]*}}@
// CHECK: ret i32
LSTRACE int leaf(int Input) {
  int Copy = Input;
  int Seven = 7;
  int Sum = Copy + Seven;
  return Sum;
}

// CHECK-LABEL: define {{.*}} @inlines(
// CHECK-NOT: @leaf
// CHECK: @__lstrace_v3_record_0_1(
// CHECK-NEXT: ret i32
int inlines(int Input) { return leaf(Input); }

// The trace of a crash must have the index that caused it.
// CHECK-LABEL: define {{.*}} @faults(
// CHECK: @__lstrace_v3_record_1_2(
// CHECK: load i32, ptr %arrayidx
// CHECK: @__lstrace_v3_record_0_1(
LSTRACE int faults(const int *Table, int Key) {
  int Index = Key * 3;
  return Table[Index];
}

// CHECK-LABEL: define {{.*}} @loops(
// CHECK: @__lstrace_v3_enter_0_1(
// CHECK: for.body:
// CHECK: asm sideeffect
// CHECK-NOT: {{lock|xadd|xchg|syscall}}
// CHECK: br i1 {{.*}} !prof
// CHECK: @__lstrace_v3_record_0_2(
// O0-LABEL: define {{.*}} @loops(
// O0: @__lstrace_v3_enter_0_1(
// O0: @__lstrace_v3_leave_0_1(
LSTRACE unsigned loops(unsigned Count) {
  unsigned Hash = 1;
  for (unsigned Step = 0; Step < Count; ++Step)
    Hash = Hash * 31 + Step;
  return Hash;
}

static void fetch(int *Out, int Key) { *Out = Key ^ 5; }

// Once its callee is inlined, neither the variable nor its copy is in memory.
// An unused twin gives it an address.
// CHECK-LABEL: define {{.*}} @fetches(
// CHECK-NOT: alloca
// CHECK: %lstrace.twin = alloca i32
// CHECK-NOT: {{alloca|_watch|_check|(load|store) .*%lstrace.twin}}
// CHECK: {{^}}}
LSTRACE int fetches(int Key) {
  int Found;
  fetch(&Found, Key);
  return Found;
}

// Runs reach across branches and joins.
// RUN: %lstrace-clang -O2 -fverify-intermediate-code --lstrace-all -fno-discard-value-names -S -emit-llvm %s -o %t
// RUN: FileCheck %s --implicit-check-not='call {{.*}}@__lstrace_v3_' < %t
#include <lstrace/lstrace.h>

_Noreturn void fail(void);

// Each path has one record, and only the one that makes a call has a token.
// CHECK-LABEL: define {{.*}} @checked(
// CHECK-DAG: call {{.*}}@__lstrace_v3_enter_0_2(
// CHECK-DAG: call {{.*}}@__lstrace_v3_timed_0_3(
int checked(int Index, int Size) {
  if (Index >= Size)
    fail();
  return Index * Size;
}

// What follows a join goes into the record of each way there.
// CHECK-LABEL: define {{.*}} @joined(
// CHECK-COUNT-2: call {{.*}}@__lstrace_v3_timed_0_
unsigned joined(unsigned Value) {
  if (Value & 1)
    Value = Value * 3;
  unsigned Half = Value / 2;
  return Half;
}

// The first use of a pointer ends a run. A later one does not.
// CHECK-LABEL: define {{.*}} @used(
// CHECK: call {{.*}}@__lstrace_v3_timed_1_0(
// CHECK: load i32
// CHECK-COUNT-2: call {{.*}}@__lstrace_v3_{{record|timed}}_0_
int used(const int *Pair) {
  int First = Pair[0];
  if (First < 0)
    return 0;
  int Second = Pair[1];
  return Second;
}

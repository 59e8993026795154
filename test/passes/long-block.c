// The register allocator takes quadratic time over one block of many calls. So
// a long block is cut, even if each of its records may have to read the clock.
// RUN: %lstrace-clang -O2 --lstrace-all -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: @escaping(
// CHECK-COUNT-20: call i32 @keep(
// CHECK: br i1
// CHECK-COUNT-20: call i32 @keep(
// CHECK: br i1
// CHECK-COUNT-20: call i32 @keep(
// CHECK: br i1
int keep(int *Address);

#define TIMES_10(Code) Code Code Code Code Code Code Code Code Code Code

int escaping(int Sum) {
  // With so many to compare, no comparison is made in line, by a branch.
  int First = keep(&First), Second = keep(&Second), Third = keep(&Third);
  TIMES_10(TIMES_10(Sum += keep(&First);))
  return Sum;
}

// RUN: %lstrace-clang -O2 --lstrace-all -fverify-intermediate-code -S -emit-llvm %s -o - | FileCheck %s
#include <lstrace/lstrace.h>

// Four turns share a record, which holds their sums and one index.
// CHECK-LABEL: define {{.*}} @total(
// CHECK-COUNT-4: load i32
// CHECK: asm sideeffect {{.*}}addl $$24,
unsigned total(const unsigned *Terms, unsigned Count) {
  unsigned Sum = 0;
  for (unsigned Index = 0; Index < Count; ++Index)
    Sum += Terms[Index];
  return Sum;
}

// A function that the user marked keeps a record for each turn.
// CHECK-LABEL: define {{.*}} @marked(
// CHECK: load i32
// CHECK-NOT: load i32
// CHECK: asm sideeffect {{.*}}addl $$12,
// CHECK-NOT: load i32
// CHECK: {{^}}}
LSTRACE unsigned marked(const unsigned *Terms, unsigned Count) {
  unsigned Sum = 0;
  for (unsigned Index = 0; Index < Count; ++Index)
    Sum += Terms[Index];
  return Sum;
}

// Any of these accesses may be the one that faults.
// CHECK-LABEL: define {{.*}} @chase(
// CHECK: load i32
// CHECK-NOT: load i32
// CHECK: {{^}}}
unsigned chase(const unsigned *Links, unsigned At) {
  while (At)
    At = Links[At];
  return At;
}

// So may one that only some turns make.
// CHECK-LABEL: define {{.*}} @rarely(
// CHECK: store i32
// CHECK-NOT: store i32
// CHECK: {{^}}}
void rarely(unsigned *Out, unsigned Count, unsigned Key) {
  for (unsigned Index = 0; Index < Count; ++Index)
    if (Index * Index == Key)
      *Out = Index;
}

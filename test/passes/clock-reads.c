// An entry or a return goes by the last reading of the clock only where no time
// can have passed unseen. `timed_` hooks check whether the clock is due, and a
// `record_` hook that has an entry or a return reads it.
// RUN: %lstrace-clang -O2 --lstrace-all -S -emit-llvm %s -o - | FileCheck %s
void (*unknown)(void);
int elsewhere(int Value);

// Every caller is known, and keeps the clock's state right.
// CHECK-LABEL: define {{.*}} @exported(
// CHECK: @__lstrace_v3_enter_0_1(
// CHECK-NOT: asm
// CHECK: call {{.*}} @hidden(
// CHECK-LABEL: define {{.*}} @hidden(
// CHECK-NOT: asm
// CHECK: @__lstrace_v3_timed_0_
__attribute__((noinline)) static int hidden(int Value) { return Value * 3; }
int exported(int Value) { return hidden(Value) + 1; }

// Only the path that has called out makes the clock due.
// CHECK-LABEL: define {{.*}} @seldom(
// CHECK: call void %
// CHECK: asm sideeffect "{{.*}}movl $$0, %fs:16
// CHECK: @__lstrace_v3_leave_
int seldom(const int *Flag) {
  if (*Flag)
    unknown();
  return Flag[Flag[1]];
}

// A call from here is told from one that any other code makes.
// CHECK-LABEL: define {{.*}} @shared(
// CHECK: asm sideeffect "{{.*}}subl $$[[#SHARED:]], %fs:20
// CHECK-LABEL: define {{.*}} @caller(
// CHECK: asm sideeffect "{{.*}}movl $$[[#SHARED]], %fs:20
// CHECK-NEXT: call {{.*}} @shared(
__attribute__((noinline)) int shared(int Value) { return Value ^ 5; }
int caller(int Value) { return shared(Value) + 1; }

// A function of another file gets a ticket, and leaves a receipt if it is
// traced.
// CHECK-LABEL: define {{.*}} @across(
// CHECK: asm sideeffect "{{.*}}movl $$[[#TICKET:]], %fs:20
// CHECK-NEXT: call {{.*}} @elsewhere(
// CHECK: asm sideeffect "{{.*}}subl $$[[#TICKET - 1]], %fs:20
int across(int Value) { return elsewhere(Value) + 1; }

// A local's life may start at a call that the pass replaces with an invoke. The
// mark of the new object goes in front of that invoke.
// RUN: %clang++ %emit-ir -O0 %s | %instrument -lstrace-all | FileCheck %s
// RUN: %clang++ %emit-ir -O2 %s | %instrument -lstrace-all | FileCheck %s
// CHECK-LABEL: define {{.*}} @_Z4makev(
// CHECK:      call void @__lstrace_log_allocate({{.*}} %Fresh, i64 4)
// CHECK-NEXT: invoke void @_ZN4SlotC{{[12]}}Ev(
void check();

struct Slot {
  Slot() { check(); }
  int Value;
};

void use(const Slot *Given) {}

void make() {
  Slot Fresh;
  use(&Fresh);
}

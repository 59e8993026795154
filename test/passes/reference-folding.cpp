// Once it is inlined, a reference to a local does not keep that in memory. The
// address that is recorded is that of an unused twin.
// RUN: %lstrace-clang++ -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <lstrace/lstrace.h>

LSTRACE static int twice(const int &Value) { return 2 * Value; }

// CHECK-LABEL: define {{.*}} @ofLocal(
// CHECK-NOT: {{load|store|capture_}}
// CHECK: ret i32
extern "C" int ofLocal(int Input) { return twice(Input); }

// CHECK-LABEL: define {{.*}} @ofAnything(
// CHECK: call i64 @__lstrace_v3_capture_unsure(ptr {{.*}}%0, i64 4, ptr null)
extern "C" int ofAnything(const int &Input) { return twice(Input); }

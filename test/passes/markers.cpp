// The early pass puts in a named call for each kind of event.
// RUN: %clang++ -O2 %emit-ir %s | %instrument | FileCheck %s
// RUN: %clang++ -O0 %emit-ir %s | %instrument | FileCheck %s
// A second run adds nothing.
// RUN: %clang++ -O2 %emit-ir %s | %instrument | %instrument | FileCheck %s
#include <lstrace/lstrace.h>

// CHECK-NOT: @llvm.global.annotations

struct Large {
  long Words[8];
};

void mayThrow();

// CHECK-LABEL: define {{.*}} @widths(
// CHECK: @__lstrace_log_function_entry(ptr [[CALL:%lstrace.tracker]], i32 {{[0-9]+}})
// CHECK-NOT: _entry
// CHECK: @__lstrace_log_parameter_store_1(ptr [[CALL]], i32 {{[0-9]+}}, i8 %
// CHECK: @__lstrace_log_local_store_2(ptr [[CALL]], i32 {{[0-9]+}}, i16 2)
// CHECK: @__lstrace_log_local_store_4(ptr [[CALL]], i32 {{[0-9]+}}, i32 1069547520)
// CHECK: @__lstrace_log_local_store_8(ptr [[CALL]], i32 {{[0-9]+}}, i64 8)
// CHECK: @__lstrace_log_local_store_wide(ptr [[CALL]], i32 {{[0-9]+}}, i64 16, i64 0)
// CHECK: @__lstrace_log_local_store_memory(ptr [[CALL]], i32 {{[0-9]+}}, ptr {{.*}}, i64 64, ptr {{.*}}null)
// CHECK: @__lstrace_log_local_store_8(ptr [[CALL]], i32 {{[0-9]+}}, i64 5, i64 %idxprom)
// CHECK: @__lstrace_log_return_4(ptr [[CALL]],
// CHECK-NEXT: ret i32
extern "C" LSTRACE int widths(unsigned char Index) {
  [[maybe_unused]] short Half = 2;
  [[maybe_unused]] float Real = 1.5F;
  [[maybe_unused]] long Word = 8;
  [[maybe_unused]] __int128 Huge = 16;
  Large Block = {};
  Block.Words[Index] = 5;
  return Index;
}

// CHECK-LABEL: define {{.*}} @wrapped() {{.*}} personality ptr @__gxx_personality_v0
// CHECK: invoke void @_Z8mayThrowv()
// CHECK: call void @__lstrace_log_switch(
// CHECK: @__lstrace_log_return(
// CHECK: landingpad
// CHECK-NEXT: cleanup
// CHECK: call void @__lstrace_log_land(
// CHECK: @__lstrace_log_unwind_type(
// CHECK-NEXT: resume
extern "C" LSTRACE void wrapped() { mayThrow(); }

// CHECK-LABEL: define {{.*}} @handles(
// CHECK: call void @__lstrace_log_throw(
// CHECK-NEXT: invoke void @__cxa_throw(
// CHECK: landingpad
// CHECK-NEXT: cleanup
// CHECK-NEXT: catch ptr @_ZTIi
// CHECK: call ptr @__cxa_begin_catch(
// CHECK: call void @__lstrace_log_catch_type(
extern "C" LSTRACE void handles() {
  try {
    throw 1;
  } catch (int) {
    return;
  }
}

// CHECK-LABEL: define {{.*}} @binds(
// CHECK: call void @__lstrace_v3_watch(ptr %lstrace.watch.Local, ptr null, ptr %Local, i64 4,
// CHECK: call void @__lstrace_log_alias(ptr %lstrace.tracker, i32 {{[0-9]+}}, ptr %lstrace.watch.Local, ptr {{.*}}%Local)
// CHECK: @__lstrace_log_local_store_reference(ptr %lstrace.tracker, i32 {{[0-9]+}}, ptr {{.*}}%Local, i64 4, ptr {{.*}}null, ptr {{.*}}%Local)
// CHECK: call void @__lstrace_log_scalar_change(ptr %lstrace.tracker, i32 {{[0-9]+}}, i64 4,
// CHECK-LABEL: define internal {{.*}}clEv
// CHECK: call void @__lstrace_log_lambda_entry(
extern "C" LSTRACE int binds() {
  int Local = 1;
  int &Alias = Local;
  Alias = 2;
  return [] { return 3; }();
}

// CHECK-LABEL: define {{.*}} @unselected(
// CHECK-NOT: lstrace
// CHECK: ret i32
extern "C" int unselected(int Value) { return Value + 1; }

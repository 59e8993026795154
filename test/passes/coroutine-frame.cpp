// RUN: %clang++ -std=c++20 -O2 %emit-ir %s | %instrument | FileCheck %s --check-prefix=EARLY
// RUN: %lstrace-clang++ -std=c++20 -O2 -fno-discard-value-names -S -emit-llvm %s -o - | FileCheck %s
#include <coroutine>
#include <lstrace/lstrace.h>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    static std::suspend_always initial_suspend() noexcept { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

struct Transfer : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept;
};

// Nothing touches the frame between coro.save and the suspension.
// EARLY-LABEL: define {{.*}} @_Z5relayi(
// EARLY: call ptr @llvm.coro.begin
// EARLY: [[ID:%[0-9]+]] = call i64 @__lstrace_v3_new_instance()
// EARLY: store i64 [[ID]], ptr
// EARLY: @__lstrace_log_state_machine_entry(ptr %lstrace.tracker, i32 0, i64 [[ID]])
// EARLY-COUNT-1: @__lstrace_log_parameter_store_4(
// EARLY: @__lstrace_log_suspend(
// EARLY: @llvm.coro.save
// EARLY-NEXT: @llvm.coro.await.suspend
// EARLY-NEXT: @llvm.coro.suspend
// EARLY: @__lstrace_log_resume(

// The ramp puts the id in the frame, and a resumption reads it from there.
// CHECK-LABEL: define {{.*}} @_Z5relayi(
// CHECK: [[FRAME:%.+]] = {{.*}}call {{.*}} @_Znwm(
// CHECK: [[ID:%.+]] = {{.*}}call i64 @__lstrace_v3_new_instance()
// CHECK: [[FIELD:%.+]] = getelementptr {{.*}} ptr [[FRAME]], i64 [[OFFSET:[0-9]+]]
// CHECK-NEXT: store i64 [[ID]], ptr [[FIELD]]
LSTRACE Task relay(int Count) {
  ++Count;
  co_await Transfer{};
}

LSTRACE static Task brief(int Count) {
  ++Count;
  co_return;
}

// CHECK-LABEL: define {{.*}} @_Z6elidedv(
// CHECK-NOT: @_Znwm
// CHECK: ret void
void elided() {
  Task Job = brief(1);
  Job.Handle.resume();
  Job.Handle.destroy();
}

// CHECK-LABEL: define {{.*}} @_Z5relayi.resume(
// CHECK-NOT: threadlocal
// CHECK: getelementptr {{.*}} ptr %{{[0-9a-z.]+}}, i64 [[OFFSET]]{{,|$}}
// CHECK: @__lstrace_v3_enter_
// CHECK: musttail call
// CHECK-NEXT: ret void

; The late pass, on markers written by hand.
; RUN: %opt -S -passes=lstrace-lower,verify %s | FileCheck %s --implicit-check-not='call {{.*}}__lstrace_log_'
target triple = "x86_64-unknown-linux-gnu"

declare void @unknown()
declare void @__lstrace_log_function_entry(ptr, i32, ...)
declare void @__lstrace_log_return(ptr, i32, ...)
declare void @__lstrace_log_line(ptr, i32)
declare void @__lstrace_log_switch(ptr, i32)
declare void @__lstrace_log_local_store_4(ptr, i32, i32, ...)
declare void @__lstrace_log_local_store_memory(ptr, i32, ptr, i64, ptr, ...)
declare void @__lstrace_log_scalar_change(ptr, i32, i64, i32, i64, i64)
declare void @__lstrace_log_place_change(ptr, i32, ptr, ...)
declare void @__lstrace_log_unwind_type(ptr, i32, ptr, i32, ...)

; A leaf is one record. Constants take no room in it, and nor does a value or an
; address that is a constant away from another.
; CHECK-LABEL: define void @leaf(
; CHECK: @__lstrace_v3_record_1_1(i64 %{{.*}}, i32 %{{.*}}, ptr {{.*}}@lstrace.module
; CHECK-NEXT: ret void
define void @leaf(ptr %this, i32 %value) #0 {
  %call = alloca [2 x i64]
  call void (ptr, i32, ...) @__lstrace_log_function_entry(ptr %call, i32 0, ptr %this)
  %member = getelementptr i8, ptr %this, i64 8
  %next = add i32 %value, 1
  call void (ptr, i32, i32, ...) @__lstrace_log_local_store_4(ptr %call, i32 1, i32 %value, ptr %member)
  call void (ptr, i32, i32, ...) @__lstrace_log_local_store_4(ptr %call, i32 2, i32 %next, ptr %this)
  call void (ptr, i32, i32, ...) @__lstrace_log_local_store_4(ptr %call, i32 3, i32 7)
  call void @__lstrace_log_switch(ptr %call, i32 0)
  call void (ptr, i32, ...) @__lstrace_log_return(ptr %call, i32 4)
  ret void
}

; A call that makes another is linked. Its line shares the entry's record.
; CHECK-LABEL: define void @caller(
; CHECK: @__lstrace_v3_enter_0_0(ptr %call,
; CHECK-NEXT: call void @unknown()
; CHECK-NEXT: @__lstrace_v3_switch_to(ptr %call)
; CHECK-NEXT: @__lstrace_v3_leave_0_0(ptr %call,
define void @caller() #0 {
  %call = alloca [2 x i64]
  call void (ptr, i32, ...) @__lstrace_log_function_entry(ptr %call, i32 0)
  call void @__lstrace_log_line(ptr %call, i32 1)
  call void @unknown()
  call void @__lstrace_log_switch(ptr %call, i32 0)
  call void (ptr, i32, ...) @__lstrace_log_return(ptr %call, i32 2)
  ret void
}

; A record comes before an access that may fault, and after its captures.
; CHECK-LABEL: define void @faults(
; CHECK: @__lstrace_v3_record_0_1(
; CHECK-NEXT: store i32 0, ptr %wild
; CHECK-NEXT: @__lstrace_v3_capture(ptr %wild, i64 64, ptr null)
; CHECK-NEXT: @__lstrace_v3_capture_exception(ptr %thrown, i32 1)
; CHECK: @__lstrace_v3_record_0_1(
define void @faults(ptr %wild, ptr %thrown, i32 %value) #0 {
  %call = alloca [2 x i64]
  call void (ptr, i32, ...) @__lstrace_log_function_entry(ptr %call, i32 0)
  call void (ptr, i32, i32, ...) @__lstrace_log_local_store_4(ptr %call, i32 1, i32 %value)
  store i32 0, ptr %wild
  call void (ptr, i32, ptr, i64, ptr, ...) @__lstrace_log_local_store_memory(ptr %call, i32 2, ptr %wild, i64 64, ptr null)
  call void (ptr, i32, ptr, i32, ...) @__lstrace_log_unwind_type(ptr %call, i32 3, ptr %thrown, i32 1, i32 %value)
  ret void
}

; A change is recorded only if there is one.
; CHECK-LABEL: define void @changes(
; CHECK: [[DIFFERS:%.*]] = icmp ne i64 %new, %old
; CHECK-NEXT: br i1 [[DIFFERS]]
; CHECK: @__lstrace_v3_record_2_0(
; CHECK-NOT: icmp
; CHECK: [[FOUND:%.*]] = call i32 @__lstrace_v3_capture_change(ptr %snapshot)
; CHECK-NEXT: [[ANY:%.*]] = icmp ne i32 [[FOUND]], 0
; CHECK-NEXT: br i1 [[ANY]]
; CHECK-NOT: @__lstrace_v3_capture
; CHECK: @__lstrace_v3_record_1_0(
define void @changes(i64 %new, i64 %old, ptr %snapshot, ptr %place) #0 {
  %call = alloca [2 x i64]
  call void (ptr, i32, ...) @__lstrace_log_function_entry(ptr %call, i32 0)
  call void @__lstrace_log_scalar_change(ptr %call, i32 1, i64 8, i32 0, i64 %new, i64 %old)
  call void @__lstrace_log_scalar_change(ptr %call, i32 2, i64 8, i32 0, i64 %new, i64 %new)
  call void (ptr, i32, ptr, ...) @__lstrace_log_place_change(ptr %call, i32 3, ptr %snapshot, i64 24, ptr %place)
  call void (ptr, i32, ...) @__lstrace_log_return(ptr %call, i32 4)
  ret void
}

; Without optimization, every run is a call.
attributes #0 = { noinline optnone }

!lstrace.symbols = !{!0}
!0 = !{!""}

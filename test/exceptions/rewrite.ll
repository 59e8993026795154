; RUN: printf 'lstrace-exception-profile 1\npair 100\ncatch shared +0\npair 100\ncatch filtered +0' > %t
; RUN: %opt -lstrace-exception-profile=%t -passes=lstrace-exceptions,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@_ZTIi = external constant ptr

; CHECK: @lstrace.catch_types = private constant [2 x ptr] [ptr @_ZTIi, ptr null]

; The pad is shared with a call, and merges a value.
; CHECK-LABEL: define i32 @shared(
; CHECK:      %clause = call i32 @lstrace.begin_throw(ptr %object, ptr @_ZTIi, ptr null, ptr @lstrace.catch_types, i32 2, ptr @lstrace.match)
; CHECK:      getelementptr i8, ptr %object, i64 -32
; CHECK:      br i1 %{{.*}}, label %landed, label %real.throw
; CHECK:      real.throw:
; CHECK-NEXT: invoke void @__cxa_throw(
; CHECK:      landed:
; CHECK-NEXT: phi { ptr, i32 } [ %exception, %pad ], [ %{{.*}}, %throw ]
; CHECK-NEXT: [[STAGE:%.*]] = phi i32 [ %stage, %pad ], [ 2, %throw ]
; CHECK:      ret i32 [[STAGE]]
define i32 @shared(ptr %object) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @other() to label %throw unwind label %pad
throw:
  invoke void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null) to label %never unwind label %pad
pad:
  %stage = phi i32 [ 1, %entry ], [ 2, %throw ]
  %exception = landingpad { ptr, i32 } catch ptr @_ZTIi catch ptr null
  %header = extractvalue { ptr, i32 } %exception, 0
  call ptr @__cxa_begin_catch(ptr %header)
  ret i32 %stage
never:
  unreachable
}

; An exception specification comes before the handler.
; CHECK-LABEL: define void @filtered(
; CHECK-NOT:  begin_throw
; CHECK:      ret void
define void @filtered(ptr %object) personality ptr @__gxx_personality_v0 {
  invoke void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null) to label %never unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer catch ptr @_ZTIi
  %header = extractvalue { ptr, i32 } %exception, 0
  call ptr @__cxa_begin_catch(ptr %header)
  ret void
never:
  unreachable
}

; CHECK: define internal {{.*}} @lstrace.begin_throw(

declare void @other()
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare i32 @__gxx_personality_v0(...)

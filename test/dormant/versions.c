// The versions of a function, before and after the optimizer.
//
// RUN: %clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// DEFINE: %{opt} = %opt -lstrace-all -lstrace-dormant %t.bc -S -passes
// RUN: %{opt}=lstrace-instrument,verify -o %t.ll
// RUN: FileCheck %s --input-file=%t.ll --check-prefix=ENTRY
// RUN: FileCheck %s --input-file=%t.ll --check-prefix=RELAY
// RUN: FileCheck %s --input-file=%t.ll --check-prefix=TRACED
// RUN: %{opt}='lstrace-instrument,inline,lstrace-merge-inlined-versions,verify' \
// RUN:   | FileCheck %s --check-prefix=MERGED
// RUN: %{opt}='default<O2>,verify' | FileCheck %s --check-prefix=FINAL \
// RUN:   --implicit-check-not=.plain --implicit-check-not=lstrace.holds

static int inner(int N) { return N * 3; }
int outer(int N) { return inner(N); }

// ENTRY-LABEL: define {{.*}} @outer(
// ENTRY: load volatile i32, {{.*}} @lstrace.switches, i64 32)
// ENTRY: call i32 @outer.relay(i32 noundef %0)
// ENTRY-NOT: __lstrace_log
// ENTRY: call i32 @inner.plain(

// RELAY-LABEL: define internal i32 @outer.relay(
// RELAY: load volatile i32, {{.*}} @lstrace.switches, i64 36)
// RELAY: call i32 @outer.traced(
// RELAY-NOT: __lstrace_log
// RELAY: call i32 @inner(

// TRACED-LABEL: define internal i32 @outer.traced(
// TRACED: store volatile i32 {{.*}} @lstrace.switches, i64 44)
// TRACED: @__lstrace_log_function_entry
// TRACED: call i32 @inner(

// The check of switch 0, and a copy of switch 1.
// MERGED-LABEL: define {{.*}} @outer(
// MERGED: @lstrace.holds(i32 1, i32 2)
// MERGED-NOT: @lstrace.holds
// MERGED: mul nsw i32

// FINAL: @llvm.global_ctors = {{.*}} @__lstrace_load_switches
// FINAL-LABEL: define {{.*}} @outer(
// FINAL-NEXT: load volatile
// FINAL-NOT: load
// FINAL: mul nsw i32

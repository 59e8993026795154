// RUN: %clang -O2 %emit-ir %s -o %t.ll
// RUN: %opt -disable-output -passes='print<lstrace-write-effects>' %t.ll | FileCheck %s
// RUN: %instrument %t.ll | FileCheck %s --check-prefix=PRUNED
// RUN: %instrument -lstrace-prune=0 %t.ll | FileCheck %s --check-prefix=ALL
#include <lstrace/lstrace.h>
#include <string.h>

struct Limits {
  int Retries;
  float Ratio;
  short Slots[8];
  long Dropped;
};

void stash(struct Limits *Kept);
void unknown(void);

static int Counter;
static void bumpGlobal(void) { ++Counter; }
static int peek(const struct Limits *From) { return From->Retries; }
static void bump(long *Value) { ++*Value; }
static void drop(struct Limits *From) { bump(&From->Dropped); }
static void clearSlot(struct Limits *In, int Slot) { In->Slots[Slot] = 0; }
static void setLowByte(void *Of) { *(char *)Of = 1; }
static void setBoth(void *Of) { *(long *)Of = 1; }
static void zero(struct Limits *From) { From->Ratio = 0; }

// Each selector has the type of what it selects, also for a punned write.
// CHECK-LABEL: function selectors
// CHECK-NEXT: call bumpGlobal: nothing
// CHECK-NEXT: call peek: nothing
// CHECK-NEXT: call strlen: nothing
// CHECK-NEXT: call drop: Mine.Dropped : long
// CHECK-NEXT: call zero: Mine.Ratio : float
// CHECK-NEXT: call clearSlot: Mine.Slots : short[8]
// CHECK-NEXT: call setLowByte: Mine.Ratio : float
// CHECK-NEXT: call setBoth: Mine : Limits
// CHECK-NEXT: call unknown: havoc{{$}}
void selectors(int Slot) {
  struct Limits Mine = {0};
  bumpGlobal();
  peek(&Mine);
  Counter = (int)strlen((const char *)Mine.Slots);
  drop(&Mine);
  zero(&Mine);
  clearSlot(&Mine, Slot);
  setLowByte(&Mine.Ratio);
  setBoth(&Mine.Retries);
  unknown();
}

// CHECK-LABEL: function loops
// CHECK: loop at line [[@LINE+22]]: Mine.Retries : int, Step : int{{$}}
// CHECK-NEXT: loop at line [[@LINE+26]]: Mine.Dropped : long, Step : int{{$}}
// CHECK-NEXT: loop at line [[@LINE+27]]: havoc, Step : int{{$}}

// PRUNED-LABEL: define {{.*}} @loops(
// PRUNED: call void @stash(
// PRUNED: @__lstrace_log_change({{.*}}%lstrace.watch.Mine, i32 0, i32 {{32|1024}},
// PRUNED-NOT: @__lstrace_log_change
// PRUNED: call void @drop(
// PRUNED-NEXT: @__lstrace_log_change({{.*}}%lstrace.watch.Mine, i32 24, i32 8,
// PRUNED-NOT: @__lstrace_log_change
// PRUNED: call void @unknown(
// PRUNED: @__lstrace_log_change({{.*}}%lstrace.watch.Mine, i32 0, i32 1024,

// ALL-LABEL: define {{.*}} @loops(
// ALL: call void @bumpGlobal(
// ALL-NEXT: @__lstrace_log_changes({{.*}}%lstrace.watch.Mine, i64 0)
// ALL: call i32 @peek(
// ALL-NEXT: @__lstrace_log_changes(
LSTRACE void loops(int Count) {
  struct Limits Mine = {0};
  stash(&Mine);
  for (int Step = 0; Step < Count; ++Step) {
    Mine.Retries = Step;
    bumpGlobal();
    peek(&Mine);
  }
  for (int Step = 0; Step < Count; ++Step)
    drop(&Mine);
  for (int Step = 0; Step < Count; ++Step)
    unknown();
}

// A large array has a copy of its start alone.
// PRUNED-LABEL: define {{.*}} @large(
// PRUNED: %lstrace.watch.Megabyte = alloca [134 x i64]
LSTRACE void large(void) {
  struct Limits Megabyte[1 << 15];
  stash(Megabyte);
}

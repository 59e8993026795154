// RUN: %lstrace-clang++ -O2 --lstrace-all %s -o %t && rm -f %t.a %t.b
// RUN: env LSTRACE_OPTIONS=output=%t.a %t
// RUN: env LSTRACE_OPTIONS=output=%t.b %t
// RUN: %lstrace exceptions %t.a %t.b -o %t.profile | FileCheck %s
// CHECK:      6 x Refusal, {{.*}} unwinding
// CHECK-NEXT:   thrown in check
// CHECK-NEXT:   through   relay
// CHECK-NEXT:   caught in main
// A destructor's own exception does not disturb the one that is passing.
// CHECK-NEXT: 6 x int,
// CHECK-NEXT:   thrown in Guard::~Guard
// CHECK-NEXT:   caught in Guard::~Guard
// CHECK-NEXT: 2 x char
// CHECK-NEXT:   thrown in untraced code
// CHECK-NEXT:   caught in main
// RUN: FileCheck %s --check-prefix=PROFILE < %t.profile
// PROFILE:      pair 6
// PROFILE-NEXT:   type Refusal
// PROFILE-NEXT:   catch main +4 exceptions.cpp
// PROFILE-NEXT:   through _ZL5relayv
// PROFILE-NEXT:   throw _ZL5checkv exceptions.cpp

// RUN: head -c -1 %t.a > %t.cut
// RUN: %lstrace exceptions %t.cut --json 2>&1 | FileCheck %s --check-prefix=PARTIAL
// PARTIAL: {"count":3,"type":"Refusal",{{.*}}"through":["relay"],{{.*}}"partial":true}
// PARTIAL: the counts are partial

#include <lstrace/lstrace.h>

struct Refusal {};

struct Guard {
  ~Guard() {
    try {
      throw 1;
    } catch (int) {
    }
  }
};

static void check() { throw Refusal(); }

static void relay() {
  Guard guard;
  check();
}

LSTRACE_SKIP static void translate() {
  try {
    check();
  } catch (Refusal &) {
    throw 'x';
  }
}

int main() {
  for (int round = 0; round < 3; ++round) {
    try {
      relay();
    } catch (Refusal &) {
    }
  }
  try {
    translate();
  } catch (char) {
  }
}

// DEFINE: %{build} = %lstrace-clang -O2 --lstrace-all -S -emit-llvm %s -o -
// RUN: %clang -O2 -I%prefix/include -S -emit-llvm %s -o - | FileCheck %s --check-prefix=INLINED
// RUN: %{build} | FileCheck %s --check-prefix=CALLED
// RUN: %{build} -DMARK=LSTRACE | FileCheck %s --check-prefix=INLINED
//
// With each of these, the program could tell what was inlined.
// RUN: %{build} -ffp-contract=fast | FileCheck %s --check-prefix=INLINED
// RUN: %{build} -DLINKAGE=inline | FileCheck %s --check-prefix=INLINED
// RUN: %{build} '-DUSE=Sum += __builtin_constant_p(Step)' | FileCheck %s --check-prefix=INLINED
// RUN: %{build} '-DUSE=Sum += __builtin_object_size(Out, 0)' | FileCheck %s --check-prefix=INLINED
// RUN: %{build} '-DUSE=__asm__("" :: "i"(Step))' | FileCheck %s --check-prefix=INLINED
// RUN: %{build} '-DUSE=if (Step > 9) refuse()' | FileCheck %s --check-prefix=INLINED
#include <lstrace/lstrace.h>

#ifndef MARK
#define MARK
#endif
#ifndef LINKAGE
#define LINKAGE static
#endif
#ifndef USE
#define USE
#endif

__attribute__((error("too far"))) void refuse(void);

static double half(double Whole) { return Whole / 2; }

MARK LINKAGE int spread(int *Out, int Start, int Step) {
  int Sum = Start;
  Out[0] = Sum += Step;
  Out[1] = Sum += Step;
  Out[2] = Sum += Step;
  Out[3] = Sum += Step;
  Out[4] = Sum += Step;
  Out[5] = Sum += Step;
  USE;
  return Sum;
}

// CALLED-LABEL: define {{.*}} @both(
// CALLED-COUNT-2: call {{.*}} @spread(
// CALLED-NOT: @half(
// INLINED-LABEL: define {{.*}} @both(
// INLINED-NOT: @spread(
// INLINED: {{^}}}
double both(int *Left, int *Right, int Start) {
  return half(spread(Right, spread(Left, Start, 1), 2));
}

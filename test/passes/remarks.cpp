// Remarks say which writes have no name or no type, and what is not compared.
// RUN: %lstrace-clang++ -O0 -c -Rpass-missed=lstrace %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not="remark: t"
#include <lstrace/lstrace.h>

extern int Elsewhere;
int Here;
void use(void *);

LSTRACE void writes(bool Early) {
  Here = 1;
  // CHECK: [[@LINE+1]]:{{.*}} remark: this write's type is not in the debug info
  Elsewhere = 2;
  // CHECK: [[@LINE+1]]:{{.*}} remark: this write has no name
  (Early ? Here : Elsewhere) = 3;
  // CHECK: [[@LINE+1]]:{{.*}} remark: 'Large' in 'writes' is compared only in its first 1024 bytes
  char Large[2000];
  use(Large);
}

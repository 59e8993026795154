// On a runtime with another layout, or an older one, the real throw runs.
//
// RUN: printf 'lstrace-exception-profile 1\npair 100\ncatch main +0' > %t.prof
// DEFINE: %{build} = %lstrace-clang++ -O2 %s -o %t -Wl,--wrap=__cxa_throw \
// DEFINE:   -Wl,--wrap=__cxa_init_primary_exception \
// DEFINE:   --lstrace-exception-profile=%t.prof
// RUN: %{build} -DSHIFT=0 && %t | FileCheck %s --check-prefix=KNOWN
// RUN: %{build} -DSHIFT=8 && %t | FileCheck %s --check-prefix=FOREIGN
// RUN: %{build} && %t | FileCheck %s --check-prefix=FOREIGN
//
// KNOWN: caught 7, real throws 0
// FOREIGN: caught 7, real throws 1
#include <stdio.h>

#ifdef SHIFT
char *realInit(void *, void *,
               void *) asm("__real___cxa_init_primary_exception");
char *init(void *, void *, void *) asm("__wrap___cxa_init_primary_exception");
char *init(void *Object, void *Type, void *Destructor) {
  return realInit(Object, Type, Destructor) + SHIFT;
}
#endif

static int RealThrows;
[[noreturn]] void realThrow(void *, void *, void *) asm("__real___cxa_throw");
[[noreturn]] void countThrow(void *, void *, void *) asm("__wrap___cxa_throw");
void countThrow(void *Object, void *Type, void *Destructor) {
  ++RealThrows;
  realThrow(Object, Type, Destructor);
}

int main() {
  try {
    throw 7;
  } catch (int Caught) {
    printf("caught %d, real throws %d\n", Caught, RealThrows);
  }
}

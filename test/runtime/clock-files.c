// A call into another file shares a reading of the clock, but only if that file
// is traced.
// RUN: %lstrace-clang -O2 --lstrace-all -c %s -o %t.o
// DEFINE: %{times} = rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t && \
// DEFINE:   %lstrace show --json %t.trace > %t.json && %python %S/Inputs/times.py < %t.json
// RUN: %lstrace-clang -O2 -DOTHER %s %t.o -o %t && %{times} | FileCheck %s
// RUN: %lstrace-clang -O2 -DOTHER --lstrace-all %s %t.o -o %t && %{times} | FileCheck %s
//
// A hundred calls in a row have only a few readings between them.
// RUN: grep '"function":"quick"' %t.json | grep -o '"time":[0-9]*' | uniq | wc -l | grep -x '1\?[0-9]'
#include <unistd.h>

int quick(int Value);
int rests(int Value);
int restsAndCalls(int Value);
int lateCallback(int Value);

#ifdef OTHER
int quick(int Value) { return Value + 1; }

int rests(int Value) {
  usleep(20000);
  return Value;
}

int restsAndCalls(int Value) {
  usleep(20000);
  return lateCallback(Value);
}
#else
int lateCallback(int Value) { return Value + 2; }

// CHECK: slowByOtherFile lasts
__attribute__((noinline)) int slowByOtherFile(int Value) {
  return rests(Value);
}

// CHECK: lateCallback follows a rest
int main(int Count, char **Arguments) {
  for (int Round = 0; Round < 100; ++Round)
    Count = quick(Count);
  return !restsAndCalls(slowByOtherFile(Count));
}
#endif

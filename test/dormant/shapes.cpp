// Each shape of function stays dark until it is asked for, and is then the only
// one that is recorded.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{level} = -O0
// DEFINE: %{check} = %lstrace-clang++ -std=c++20 %{level} --lstrace-all %s \
// DEFINE:   --lstrace-dormant -fverify-intermediate-code -o program && \
// DEFINE:   %lstrace run --json -- ./program | grep -v '"store"' | FileCheck %s
// RUN: %{check}
// REDEFINE: %{level} = -O3
// RUN: %{check}
// REDEFINE: %{level} = -O2 -flto=thin -fuse-ld=lld
// RUN: %{check}
// REDEFINE: %{level} = -O1 -fsanitize=address,undefined
// RUN: %{check}
#include <assert.h>
#include <coroutine>
#include <lstrace/lstrace.h>
#include <stdarg.h>

struct Large {
  long Words[4];
};

static int leaf(int N) { return N + 1; }
static int twiceInlined(int N) { return leaf(N) + 1; }
static int discarded(int N) { return N; }
static int callback(int N) { return N + 2; }
static int apply(int (*Function)(int), int N) { return Function(N); }
static int belowUnselected(int N) { return N + 3; }
static int hosting(int N) { return belowUnselected(N); }
LSTRACE_SKIP static int unselected(int N) { return hosting(N); }
static long byValue(Large Copy) { return Copy.Words[3]; }

static int variadic(int Count, ...) {
  va_list Rest;
  va_start(Rest, Count);
  int First = va_arg(Rest, int);
  va_end(Rest);
  return First + Count;
}

static long variadicByValue(Large Copy, ...) { return Copy.Words[3] + 1; }

static int computedGoto(int N) {
  static void *const Labels[] = {&&Even, &&Odd};
  goto *Labels[N % 2];
Even:
  return 8;
Odd:
  return 9;
}

[[gnu::noinline]] static int namedLabel(int N) {
  asm volatile("only_once: nop");
  return N;
}

// NOLINTBEGIN(readability-identifier-naming): the language's names.
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};
// NOLINTEND(readability-identifier-naming)

static int inCoroutine(int N) { return N + 4; }
static Task coroutine(long &Sum) {
  Sum += inCoroutine(7);
  co_return;
}

[[gnu::noinline]] static long all(int One) {
  long Sum = twiceInlined(One) + apply(callback, One) + unselected(One) +
             byValue({{0, 0, 0, 5}}) + variadic(One, 5) +
             variadicByValue({{0, 0, 0, 6}}) + computedGoto(One) +
             namedLabel(10);
  discarded(12);
  coroutine(Sum).Handle.resume();
  return Sum;
}

int main(int One, char **) {
  const char *Names[] = {"leaf",         "callback",   "belowUnselected",
                         "byValue",      "variadic",   "variadicByValue",
                         "computedGoto", "namedLabel", "inCoroutine",
                         "discarded"};
  for (const char *Name : Names) {
    assert(all(One) == 58);
    lstrace_on(Name);
    assert(all(One) == 58);
    lstrace_off(Name);
  }
}

// CHECK: "enter",{{.*}}"call":1,"function":"leaf"
// CHECK-NEXT: "return",{{.*}}"value":2}
// CHECK-NEXT: "enter",{{.*}}"callback"
// CHECK-NEXT: "return",{{.*}}"value":3}
// CHECK-NEXT: "enter",{{.*}}"belowUnselected"
// CHECK-NEXT: "return",{{.*}}"value":4}
// CHECK-NEXT: "enter",{{.*}}"byValue"
// CHECK-NEXT: "return",{{.*}}"value":5}
// CHECK-NEXT: "enter",{{.*}}"variadic"
// CHECK-NEXT: "return",{{.*}}"value":6}
// CHECK-NEXT: "enter",{{.*}}"variadicByValue"
// CHECK-NEXT: "return",{{.*}}"value":7}
// CHECK-NEXT: "enter",{{.*}}"computedGoto"
// CHECK-NEXT: "return",{{.*}}"value":9}
// CHECK-NEXT: "enter",{{.*}}"namedLabel"
// CHECK-NEXT: "return",{{.*}}"value":10}
// CHECK-NEXT: "enter",{{.*}}"inCoroutine"
// CHECK-NEXT: "return",{{.*}}"value":11}
// CHECK-NEXT: "enter",{{.*}}"discarded"
// CHECK-NEXT: "return",{{.*}}"value":12}
// CHECK-NOT: "event"

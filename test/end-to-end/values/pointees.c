// With flow, or in a function marked LSTRACE, a pointer argument also shows the
// scalars of the small struct that it points at, as they are on entry.
// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t && rm -f %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace show %t.lstrace | FileCheck %s --check-prefixes=CHECK,MARKED
// RUN: %lstrace show --json %t.lstrace | FileCheck %s --check-prefix=JSON
// RUN: %lstrace-clang --lstrace-all --lstrace-flow %s -o %t && rm %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace show %t.lstrace | FileCheck %s --check-prefixes=CHECK,FLOW
//
// A program that has secrets shows none, as a pointer may lead past its array.
// RUN: %lstrace-clang -DSECRET --lstrace-all %s -o %t && rm %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace show --json %t.lstrace | not grep '"pointee"'
#include <lstrace/lstrace.h>
#include <stddef.h>

struct Token {
  char kind;
  int line;
};
#ifdef SECRET
LSTRACE_SKIP int pin;
#endif

LSTRACE static void advance(struct Token *token, int steps) {
  if (steps)
    token->line += steps;
}

static int lineOf(const struct Token *token) { return token->line; }

int main(void) {
  struct Token token;
  token.kind = '+';
  // CHECK: advance(token=0x{{[0-9a-f]+}} ({kind='+', line=<unset>}), steps=0)
  advance(&token, 0);
  token.line = 7;
  // CHECK: advance(token=0x{{[0-9a-f]+}} ({kind='+', line=7}), steps=2)
  // JSON: "path":"token",{{.*}}"value":"0x{{[0-9a-f]+}}","pointee":{"kind":"+","line":7}
  advance(&token, 2);
  // CHECK: advance(token=null, steps=0)
  advance(NULL, 0);
  // CHECK: advance(token=0x10000, steps=0)
  advance((struct Token *)0x10000, 0); // NOLINT(performance-no-int-to-ptr)
  // MARKED: lineOf(token=0x{{[0-9a-f]+}})
  // FLOW: lineOf(token=0x{{[0-9a-f]+}} ({kind='+', line=9}))
  return lineOf(&token) - 9;
}

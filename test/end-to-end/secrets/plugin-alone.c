// Clang 22 loads a pass plugin before it parses, so the front end runs too.
// REQUIRES: llvm-22
// RUN: %clang -g -Werror -fpass-plugin=%plugin -I%prefix/include %s -o %t \
// RUN:   -L%prefix/lib -llstrace -Wl,-rpath,%prefix/lib
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace:size=256K %t
// RUN: grep -q alice %t.trace && not grep -q hunter2 %t.trace
#include <lstrace/lstrace.h>

struct login {
  char user[8];
  LSTRACE_SKIP char password[8];
};

LSTRACE static void greet(struct login given) {}

int main(void) { greet((struct login){"alice", "hunter2"}); }

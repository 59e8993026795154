// A step's sources do not pile up over a scan, and `why` gives advice that
// works.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ -O1 -std=c++17 --lstrace-all --lstrace-flow %s -o program
// RUN: env LSTRACE_OPTIONS=output=trace ./program
// RUN: %lstrace why trace count end --json --steps=1 | jq -e '.sources | length < 4'
//
// RUN: %lstrace why trace main result 2>&1 > /dev/null | grep 'raise --steps'
// RUN: %lstrace why trace main result --steps=1000 2>&1 | not grep 'raise --steps'
//
// RUN: env LSTRACE_OPTIONS=output=ring:size=256K ./program
// RUN: %lstrace why ring main result 2>&1 > /dev/null | grep 'mode=all'
//
// RUN: %lstrace why trace main both | FileCheck %s
// CHECK:      both = 5
// CHECK:      {{^}}  twice = 2
// CHECK:      {{^}}    shared = 1 {{.*}} from outside: a64l (compile it with --lstrace-flow to go on)
// CHECK:      {{^}}  thrice = 3
// CHECK:      {{^}}    shared = 1 {{.*}} (shown above)
//
// RUN: not %lstrace why trace main 'text[300]' 2>&1 | grep 'the `contents` option'
#include <string_view>

#include <cstdlib>

static long count(std::string_view text) {
  long lines = 0;
  while (!text.empty()) {
    size_t end = text.find('\n');
    lines += end > 0;
    text.remove_prefix(end + 1);
  }
  return lines;
}

int main(int argc, char **) {
  char rows[600];
  for (int index = 0; index < 600; ++index)
    rows[index] = index % 3 == 2 ? '\n' : 'x';
  std::string_view text(rows, sizeof rows);
  count(text);

  int shared = a64l("/");
  int twice = 2 * shared;
  int thrice = 3 * shared;
  int both = twice + thrice;

  long sum = argc;
  for (long turn = 0; turn < 150000; ++turn)
    sum = sum * 3 % 1000003;
  long result = sum;
}

// A value that is passed on unchanged is stored once, and any write between two
// captures makes a new one.
// RUN: %check-case %s
// RUN: env LSTRACE_OPTIONS=size=32K:mode=all %check-case --opt=-O2 %s
//
// Repeats are kept with their values when their chunk is overwritten.
// RUN: %lstrace-clang++ -std=c++20 -O2 %s -o %t && rm -f %t.trace
// RUN: env LSTRACE_OPTIONS=output=%t.trace:size=64K not --crash %t crash
// RUN: %lstrace stack %t.trace | FileCheck %s
// CHECK: outlast
// CHECK: Again = "a text that outlasts the whole ring"
//
// Ten thousand calls with 200 bytes of text take less than a third of that.
// RUN: rm %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t many times
// RUN: find %t.trace -size -1000k | count 1
#include <cstdlib>
#include <lstrace/lstrace.h>
#include <string>

// VALUES inner Text: ["the first of two texts", "The first of two texts", "The first of two texts"]
LSTRACE static size_t inner(const std::string &Text) { return Text.size(); }

// VALUES outer Text: ["the first of two texts"]
LSTRACE static size_t outer(std::string &Text, char *Letter) {
  size_t Size = inner(Text);
  *Letter = 'T';
  Size += inner(Text);
  return Size + inner(Text);
}

[[gnu::noinline]] LSTRACE static int spin(int Number) { return Number / 2; }

LSTRACE static void outlast(const std::string &Text) {
  const std::string &Again = Text;
  for (int Turn = 0; Turn < 100000 + int(Again.size()); ++Turn)
    spin(Turn);
  std::abort();
}

int main(int Count, char **) {
  if (Count == 2)
    outlast("a text that outlasts the whole ring");
  std::string Text = "the first of two texts";
  outer(Text, Text.data());
  Text.resize(200);
  for (int Turn = 0; Count == 3 && Turn < 10000; ++Turn)
    inner(Text);
}

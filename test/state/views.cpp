// A view or a char pointer is not shown as certain after its call has written
// the memory that it shows. One that nothing has disturbed stays certain.
// RUN: %lstrace-clang++ -std=c++20 -O2 --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace stack %t.lstrace --full | FileCheck %s --match-full-lines
// RUN: %lstrace show %t.lstrace | FileCheck %s --check-prefix=OLD
// RUN: %lstrace history %t.lstrace numbers 'head[0]' | FileCheck %s --check-prefix=OLD
// OLD: head[0] = 5

// DEFINE: %{where} = %lstrace show %t.lstrace --json --depth 0 --where
// RUN: %{where} 'head[1] == 2' 2>&1 | FileCheck %s --check-prefix=STALE --implicit-check-not=event
// STALE: left out 1 call
// RUN: %{where} 'head.size() == 3' | grep '"function":"numbers"'
// RUN: %{where} 'word == "abc"' | grep '"function":"letters"'

#include <span>
#include <string>
#include <vector>

struct Cursor {
  std::span<int> rest;
  int line;
};

static void numbers() {
  std::vector<int> rows{1, 2, 3};
  std::span<int> head(rows);
  Cursor cursor{rows, 1};
  std::string_view name = "fixed";
  rows[0] = 7;
  head[0] = 5;
  rows[1] = 8;
  std::span<int> fresh(rows);
  int later[2] = {4, 4};
}

static void letters() {
  char buffer[8] = "abc";
  const char *start = buffer;
  const char *literal = "abc";
  std::string_view word(buffer);
  buffer[1] = 'y';
}

static void edit(std::string &text) { text[0] = 'Q'; }

static void owned() {
  std::string text = "longer than a short string";
  std::string_view whole = text;
  const char *first = text.data();
  edit(text);
}

int main() {
  owned();
  letters();
  numbers();
}

// CHECK: head = [5, 2, 3] (may be out of date)
// CHECK: cursor = {rest=[1, 2, 3], line=1} (rest may be out of date)
// CHECK: name = "fixed"
// CHECK: fresh = [5, 8, 3]
// CHECK: buffer = "ayc"
// CHECK: start = "abc" (may be out of date)
// CHECK: literal = "abc"
// CHECK: word = "abc" (may be out of date)
// CHECK: whole = "longer than a short string" (may be out of date)
// CHECK: first = "longer than a short string" (may be out of date)

// The text of `why`, where it starts, and where a trail ends.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang -O2 --lstrace-all --lstrace-flow %s -o flow
// RUN: not --crash env LSTRACE_OPTIONS=output=whole ./flow
#include <signal.h>

static int sum_to(int last, int start) {
  int sum = start;
  for (int i = 1; i <= last; ++i)
    sum += 2;
  return sum;
}

int main(int argc, char **argv) {
  int early = 5;
  int small = sum_to(1, 40);
  int total = sum_to(argc > 1 ? 200000 : 1000, early);
  raise(SIGKILL);
}

// A loop is one row, and what lies behind it is still reached.
// RUN: %lstrace why whole main total | FileCheck %s --check-prefix=LOOP --strict-whitespace --implicit-check-not=steps
// LOOP:      {{^}}total = 2005 {{ *}}main  command.c:17
// LOOP-NEXT: | int total = sum_to(
// LOOP-NEXT: {{^}}  returned 2005 {{ *}}sum_to  command.c:11
// LOOP:      {{^}}    sum = 2005 {{ *}}sum_to  command.c:10  (the nearest of 1,000 steps)
// LOOP:      {{^}}      sum = 5 {{ *}}sum_to  command.c:8
// LOOP:      {{^}}          early = 5 {{ *}}main  command.c:15  a constant

// RUN: %lstrace why whole main total --json 2> note | count 200
// RUN: grep 'raise --steps' note
// RUN: %lstrace why whole command.c:16 --steps=1 --json | FileCheck %s --check-prefix=LINE
// LINE: "path":"small",{{.*}}"value":42,"sources":["{{[0-9.]+}}"]}
// RUN: %lstrace why whole sum_to return --call=2 | FileCheck %s --check-prefix=CALL
// RUN: %lstrace show --json whole | grep '"return".*"value":42}' | cut -d'"' -f8 > id
// RUN: xargs %lstrace why whole --at < id | FileCheck %s --check-prefix=CALL
// CALL: {{^}}returned 42
// CALL: start = 40 {{.*}} a constant

// RUN: not --crash env LSTRACE_OPTIONS=output=ring:size=256K ./flow long
// RUN: %lstrace why ring main total | FileCheck %s --check-prefix=LOST --implicit-check-not='early ='
// LOST: sum = 400005 {{.*}} steps)  partly lost from the ring

// DEFINE: %{fails} = sh -c '"$@" 2>&1; test $? = 2' - %lstrace why
// RUN: %{fails} whole main totl | grep "whole.*the nearest: total"
// RUN: %{fails} whole command.c:2 | grep 'no such store'
// RUN: %{fails} whole main | grep 'FILE:LINE'
// RUN: %{fails} whole --at=1.2.3 | grep 'no event has that id'
// RUN: %lstrace-clang -O2 --lstrace-all %s -o plain && not --crash env LSTRACE_OPTIONS=output=bare ./plain
// RUN: %{fails} bare main total | grep -e --lstrace-flow
// RUN: llvm-nm -u plain | not grep flow

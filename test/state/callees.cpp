// At a crash, members, globals and referents are as callees have left them.
// RUN: %lstrace-clang++ -O2 --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace not --crash %t
// RUN: %lstrace stack %t.lstrace --recent 0 > %t.stack && FileCheck %s < %t.stack
// CHECK:     The process crashed with SIGSEGV
// CHECK:     Parser::parse(budget=9)
// CHECK-DAG: this->depth = 6{{$}}
// CHECK-DAG: errors = 1{{$}}
// CHECK-DAG: budget = 2{{$}}
// CHECK-DAG: mode->low = 1{{$}}
// CHECK-DAG: mode->high = 7{{$}}
// CHECK-DAG: this->table = [0, 0, {{.*}} (1,000 long)
// CHECK-DAG: this->current->kind = 3 (may be out of date)
// CHECK:     main()
// CHECK:     left = 2{{$}}

// `fill` has overwritten an element that lies past what is copied.
// RUN: not grep -F 'table[500]' %t.stack

// A condition sees a store to an element, a nested member or a bit-field, in
// that call and in later ones.
// DEFINE: %{where} = %lstrace show %t.lstrace --function 'Slots::*' --depth 0 --where
// RUN: %{where} 'this->used[0] == 0' | FileCheck %s --check-prefix=CLEAR --implicit-check-not=Slots::
// RUN: %{where} 'this->used[0] == 5' | FileCheck %s --check-prefix=TAKEN --implicit-check-not=Slots::
// RUN: %{where} 'this->mode.high == 9' | FileCheck %s --check-prefix=TAKEN --implicit-check-not=Slots::
// CLEAR: Slots::clear
// TAKEN: Slots::take
// TAKEN: Slots::look

// RUN: %lstrace show %t.lstrace --where 'this->table[500] == 7' 2>&1 | not grep parse
// RUN: %lstrace show %t.lstrace --where 'this->current->kind == 3' 2>&1 | FileCheck %s --check-prefix=DOUBT --implicit-check-not=parse
// DOUBT: left out {{[0-9]+}} call

// RUN: %lstrace show %t.lstrace --ever 'this->depth == 6' --depth 0 --first 1 | FileCheck %s --check-prefix=EVER
// EVER:     Parser::parse(budget=9)  callees.cpp, call
// EVER-NOT: depth

#include <algorithm>
#include <vector>

struct Mode {
  unsigned low : 3, high : 5;
};
struct Token {
  int kind;
};

int errors;
void failOnce() { errors++; }
void spend(int *left) { *left -= 1; }
void raise(Mode &mode) { mode.high = 7; }

struct Slots {
  void clear() { used.assign(2, 0); }
  void take() { used[0] = 5, mode.high = 9, mode.low = 2; }
  int look() { return used[0]; }

  std::vector<int> used;
  Mode mode;
};

struct Parser {
  void open() { depth++, current++; }
  void parse(int &budget) {
    Mode *mode = new Mode;
    depth = 5, errors = 0, budget = 3, current->kind = 3;
    mode->low = 1, mode->high = 2;
    table[500] = 7;
    std::fill(table.begin() + 400, table.begin() + 600, 1);
    open(), failOnce(), spend(&budget), raise(*mode);
    *static_cast<volatile int *>(nullptr) = 0;
  }

  int depth = 0;
  Token *current = new Token[2]();
  std::vector<long> table = std::vector<long>(1000);
};

int main() {
  Slots *slots = new Slots;
  slots->clear();
  slots->take();
  slots->look();
  int left = 9;
  (new Parser)->parse(left);
}

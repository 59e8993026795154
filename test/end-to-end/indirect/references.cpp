// References name their target, and writes through them or a pointer reach it.
// RUN: %check-case %s
// ALIAS bind to_local: "local"
// ALIAS bind to_param: "param"
// CHANGES bind local: [1, 5, 6]
// CHANGES bind param: [2, 7]
// CHANGES bind to_param: [2, 7]
// CHANGES bind temporary: [13, 14]
// CHANGES choose left: [0, 1, 0]
// CHANGES choose right: [0, 2]
// RETURNS choose: [1, 20]
#include <cstdio>
#include <lstrace/lstrace.h>

LSTRACE static int bind(int param) {
  int local = 1;
  int &to_local = local;
  int &to_param = param;
  to_local = 5;
  to_param += to_local;
  int *pointer = &local;
  ++*pointer;
  int &&temporary = local + param;
  ++temporary;
  return temporary;
}

LSTRACE static int choose(int which) {
  int left = 0;
  int right = 0;
  int *chosen = which == 1 ? &left : &right;
  *chosen = which;
  return left + 10 * right;
}

int main() {
  std::printf("%d\n", bind(2));
  std::printf("%d\n", choose(1));
  std::printf("%d\n", choose(2));
}

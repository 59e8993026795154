// Throws, rethrows, catches and each frame an exception leaves are logged.
// RUN: %check-case %s
// EVENTS check: ["enter", "return", "enter", "throw", "unwind"]
// RETURNS check: [1]
// EVENTS plain: ["enter", "return", "enter", "unwind"]
// VALUES plain checked: [1]
// EVENTS relay: ["enter", "catch", "throw", "unwind"]
// CHANGES relay failure.code: [7, 8]
// EVENTS run: ["enter", "catch", "throw", "catch", "return"]
// CHANGES run copy.code: [8]
// VALUES run number: [16]
// VALUES run status: [0, 8, 24]
#include <cstdio>
#include <lstrace/lstrace.h>

struct Failure {
  int code;
};

LSTRACE static int check(int value) {
  if (value > 5)
    throw Failure{value};
  return value;
}

LSTRACE static int plain(int value) {
  int checked = check(value);
  return checked;
}

LSTRACE static void relay() {
  try {
    plain(1);
    plain(7);
  } catch (Failure &failure) {
    ++failure.code;
    throw;
  }
}

LSTRACE static int run() noexcept {
  int status = 0;
  try {
    relay();
  } catch (Failure copy) {
    status = copy.code;
  }
  try {
    throw status * 2;
  } catch (int number) {
    status += number;
  }
  return status;
}

int main() { std::printf("%d\n", run()); }

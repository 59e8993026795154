// Unselected or skipped code and skipped variables are not recorded.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// FLAGS: -fno-exceptions -fno-rtti
// VALUES login attempts: [0, 1]
// VALUES login digest: [2470]
// RETURNS login: [true]
// ABSENT login pin
// ABSENT login salt
// ABSENT login calls
// ABSENT login::lambda *
// ABSENT unselected *
// ABSENT skipped *
// ABSENT main *
#include <cstdio>
#include <lstrace/lstrace.h>

LSTRACE_SKIP static int calls;

static int unselected(int input) {
  int doubled = input * 2;
  return doubled;
}

LSTRACE LSTRACE_SKIP static int skipped(int input) {
  int next = input + 1;
  return next;
}

LSTRACE static bool login(LSTRACE_SKIP int pin, int /*unused*/) {
  int attempts = 0;
  LSTRACE_SKIP int salt = skipped(0);
  auto mix = [](int a, int b) LSTRACE_SKIP { return unselected(a + b); };
  int digest = mix(pin, salt);
  salt = 0;
  ++attempts;
  ++calls;
  return digest == 2470 && attempts == 1;
}

int main() {
  bool accepted = login(1234, 0);
  std::printf("%d %d\n", accepted, calls);
}

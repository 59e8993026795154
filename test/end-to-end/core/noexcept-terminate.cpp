// An exception that reaches a noexcept function still terminates the program.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES guarded input: [1, -1]
// VALUES guarded stage: [1, 2, 1]
// RETURNS guarded: [3]
// EVENTS guarded: ["enter", "return", "enter"]
// VALUES last_words code: [99]
// EVENTS last_words: ["enter"]
// STATUS: -6
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <lstrace/lstrace.h>

static void validate(int input) {
  if (input < 0)
    throw input;
}

LSTRACE static int guarded(int input) noexcept {
  int stage = 1;
  validate(input);
  stage = 2;
  return input + stage;
}

LSTRACE static void last_words() {
  int code = 99;
  std::printf("terminating %d\n", code);
  std::fflush(stdout);
  std::abort();
}

int main() {
  std::set_terminate(last_words);
  try {
    std::printf("%d\n", guarded(1));
    std::printf("%d\n", guarded(-1));
  } catch (...) {
    std::puts("not reached");
  }
}

// Code that runs before and after main is recorded, as is main itself.
// RUN: %check-case %s
// VALUES note phase: [1, 2, 3, 4, 5, 6]
// EVENTS Service::Service: ["enter", "return"]
// EVENTS Service::~Service: ["enter", "return"]
// EVENTS at_exit: ["enter", "return"]
// EVENTS main: ["enter", "return"]
// VALUES main argc: [1]
// RETURNS main: [0]
#include <cstdio>
#include <cstdlib>
#include <lstrace/lstrace.h>

LSTRACE static void note(int phase) { std::printf("phase %d\n", phase); }

__attribute__((constructor(101))) static void earliest() { note(1); }
__attribute__((destructor(101))) static void latest() { note(6); }

struct Service {
  LSTRACE Service() { note(2); }
  LSTRACE ~Service() { note(5); }
};

static Service service;

LSTRACE static void at_exit() { note(4); }

LSTRACE int main(int argc, char **) {
  std::atexit(at_exit);
  note(argc + 2);
  return 0;
}

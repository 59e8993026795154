// Stores are recorded in blocks reached only through computed gotos.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES interpret acc: [1, 2, 4, 8, 9, 5]
// VALUES interpret pc: [0, 1, 2, 3, 4, 0]
// RETURNS interpret: [9, 5]
// EVENTS interpret: ["enter", "return", "enter", "return"]
#include <lstrace/lstrace.h>
#include <stdio.h>

enum Op { Increment, Double, Halt };

LSTRACE static int interpret(const enum Op *code, int acc) {
  static void *const targets[] = {&&increment, &&twice, &&halt};
  int pc = 0;
  goto *targets[code[pc]];
increment:
  ++acc;
  ++pc;
  goto *targets[code[pc]];
twice:
  acc *= 2;
  ++pc;
  goto *targets[code[pc]];
halt:
  return acc;
}

int main(void) {
  const enum Op program[] = {Increment, Double, Double, Increment, Halt};
  printf("%d\n", interpret(program, 1));
  printf("%d\n", interpret(program + 4, 5));
  return 0;
}

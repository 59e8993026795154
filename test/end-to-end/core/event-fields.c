// A store says where it was made, its type, and whether it is to a parameter.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// FIELDS area width: {"line": 15, "type": "int", "parameter": true}
// FIELDS area width: {"line": 18, "value": 4, "parameter": true}
// FIELDS area result: {"line": 16, "type": "double", "parameter": null}
// FIELDS area size.height: {"line": 19, "variable": "size", "value": 9}
#include <lstrace/lstrace.h>
#include <stdio.h>

struct Size {
  int width;
  int height;
};

LSTRACE static double area(int width) {
  double result = 0.5;
  struct Size size = {2, 3};
  ++width;
  size.height = 9;
  return result * width * size.width * size.height;
}

int main(void) {
  printf("%g\n", area(3));
  return 0;
}

// Whole-struct assignment, memcpy and memset show up in nested members.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// CHANGES edit box.inner.y: [2, 20, 6, 0]
// CHANGES edit box.id: [7, 0]
// CHANGES edit copy.inner.x: [1, 5]
// LAST edit copy: {"id": 8, "inner": {"x": 5, "y": 6}}
// CHANGES edit point.x: [5, 50]
// RETURNS edit: [63]
#include <lstrace/lstrace.h>
#include <stdio.h>
#include <string.h>

struct Point {
  int x;
  int y;
};

struct Box {
  int id;
  struct Point inner;
};

LSTRACE static int edit(void) {
  struct Box box = {7, {1, 2}};
  box.inner.y = 20;
  struct Box copy = box;
  struct Point point = {5, 6};
  box.inner = point;
  memcpy(&copy, &box, sizeof copy);
  ++copy.id;
  point.x *= 10;
  memset(&box, 0, sizeof box);
  return box.id + copy.id + copy.inner.x + point.x;
}

int main(void) {
  printf("%d\n", edit());
  return 0;
}

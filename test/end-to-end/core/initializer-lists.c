// An initializer is one store, however many writes clang makes of it.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// VALUES fill sparse: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5]]
// VALUES fill row: [[3, 4], [3, 9]]
// VALUES fill grid: [[[3, 1], [2, 4]]]
// VALUES fill size: [{"width": 3, "height": 4}]
#include <lstrace/lstrace.h>

struct Size {
  int width;
  int height;
};

LSTRACE static int fill(int n) {
  int sparse[12] = {[11] = 5};
  int row[2] = {n, n + 1};
  row[1] = 9;
  int grid[2][2] = {{n, 1}, {2, n + 1}};
  struct Size size = {n, n + 1};
  return sparse[11] + row[1] + grid[1][1] + size.height;
}

int main(void) { return fill(3) != 22; }

// Each way of writing through a pointer has the path that one would write, and
// also shows in the variable that it reaches.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=--lstrace-prune=0 %s
// ALIAS chosen picked: "right"
// CHANGES chosen right: [2, 7]
// VALUES chosen left: [1]
// ALIAS chosen part: "points[1].y"
// ALIAS chosen second: "points[0].y"
// VALUES shapes row[1][2]: [5]
// FIELDS shapes (*row)[1]: {"value": 6}
// LAST shapes grid: [[0, 6, 0], [0, 0, 5]]
// FIELDS shapes (*handle)->y: {"value": 11, "variable": "handle"}
// FIELDS shapes **handle: {"value": {"x": 5, "y": 6}}
// VALUES shapes table[1][2]: [3]
// CHANGES punned number: [7, -1, -256]
// VALUES punned whole: [1]
// VALUES punned real: [2.0]
// VALUES punned counter: [1, 2]
// FIELDS partly copy: {"value": {"x": 1, "y": {"unknown": "unset"}}}
// ABSENT partly point.y
// VALUES Derived::set this->own: [1]
// CHANGES members point: [{"x": 0, "y": 0}, {"x": 0, "y": 13}]
// FIELDS partly boxed: {"value": {"inner": 3}}
// FIELDS partly boxed.inner: {"value": 4}
#include <atomic>
#include <lstrace/lstrace.h>

struct Point {
  int x;
  int y;
};

struct Box {
  int inner;
};

struct Shared {
  int common;
};

struct Derived : virtual Shared {
  int own;
  LSTRACE void set() {
    own = 1;
    common = 2;
  }
};

static Box box() { return {3}; }
static int &pick(int &first, int &second, bool later) {
  return later ? second : first;
}
static void setX(Point *point) { point->x = 1; }

LSTRACE static void chosen(int index) {
  int left = 1;
  int right = 2;
  int &picked = pick(left, right, index != 0);
  picked = 7;
  Point points[2] = {};
  [[maybe_unused]] int &part = points[index].y;
  [[maybe_unused]] auto &[first, second] = points[0];
}

LSTRACE static void shapes(int index) {
  int grid[2][3] = {};
  int (*row)[3] = grid;
  row[index][2] = 5;
  (*row)[index] = 6;
  Point point = {};
  Point *pointer = &point;
  Point **handle = &pointer;
  (*handle)->y = 11;
  **handle = {5, 6};
#pragma clang diagnostic ignored "-Wvla-cxx-extension"
  int table[index + 1][index + 2];
  table[1][2] = 3;
}

LSTRACE static void punned() {
  int number = 7;
  void *raw = &number;
  *static_cast<int *>(raw) = -1;
  reinterpret_cast<char *>(&number)[0] = 0;
  union {
    int whole;
    float real;
  };
  whole = 1;
  real = 2;
  std::atomic<int> counter{1};
  ++counter;
}

LSTRACE static void partly() {
  Point point;
  setX(&point);
  [[maybe_unused]] Point copy = point;
  Box boxed = box();
  boxed.inner = 4;
}

LSTRACE static void members(int Point::*member) {
  Point point = {};
  point.*member = 13;
  Derived().set();
}

int main(int count, char **) {
  members(&Point::y);
  chosen(count);
  shapes(count);
  punned();
  partly();
}

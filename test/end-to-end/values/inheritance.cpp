// Each member has a name of its own, and those of virtual bases are shown.
// RUN: %check-case %s
// LAST twins both: {"Left::x": 1, "Right::x": 2}
// LAST twins hiding: {"Left::x": 1, "x": 3}
// LAST twins repeated: {"A::Left::x": 1, "B::Left::x": 2}
// LAST twins slots: {"Slot<0>::held": 1, "Slot<1>::held": 2}
// LAST twins overlaid: {"Anonymous": {"x": 1}, "x": 2}
// LAST pack closure: {"values": 1, "values#2": 2}
// LAST complete diamond: {"near": 2, "far": 3, "own": 4, "shared": 1, "name": "root", "tag": "t"}
// LAST complete boxed: [{"near": 2, "shared": 1, "name": "root"}]
// LAST complete served: {"near": 2, "shared": 1, "name": "root"}
// FIELDS complete diamond.shared: {"value": 1, "indirect": true}
// VALUES show part: [{"near": 2, "shared": {"unknown": "not copied"}, "name": {"unknown": "not copied"}}, {"near": 2, "shared": 1, "name": "root"}]
#include <lstrace/lstrace.h>
#include <string>
#include <vector>

struct Left {
  int x;
};
struct Right {
  int x;
};
struct Both : Left, Right {};
struct Hiding : Left {
  int x;
};
struct A : Left {};
struct B : Left {};
struct Repeated : A, B {};
template <int> struct Slot {
  int held;
};
struct Slots : Slot<0>, Slot<1> {};
struct Anonymous {
  union {
    int x;
  };
};
struct Overlaid : Anonymous {
  int x;
};

LSTRACE static void twins(Both both, Hiding hiding, Repeated repeated,
                          Slots slots, Overlaid overlaid) {}

LSTRACE static void pack(auto closure) {}
static void capture(auto... values) {
  pack([values...] { return (values + ...); });
}

struct Root {
  int shared = 1;
  std::string name = "root";
};
struct Tagged {
  char tag = 't';
};
struct Near : virtual Root {
  int near = 2;
};
struct Far : virtual Root, virtual Tagged {
  int far = 3;
};
struct Diamond : Near, Far {
  long own = 4;
};
struct Interface {
  virtual void serve() {}
};
struct Served : virtual Interface, virtual Root {
  int near = 2;
};

LSTRACE static void show(Near &part) {}

static void set(Root &root, int value) { root.shared = value; }

LSTRACE static void complete() {
  Diamond diamond;
  set(diamond, 5);
  set(diamond, 1);
  std::vector<Near> boxed(1);
  Served served;
  show(diamond);
  show(boxed[0]);
}

int main() {
  twins({{1}, {2}}, {{1}, 3}, {{{1}}, {{2}}}, {{1}, {2}}, {{{1}}, 2});
  capture(1, 2);
  complete();
}

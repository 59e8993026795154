// Paths through bases, virtual functions and qualified globals.
// RUN: %check-case %s
// FLAGS: -std=c++23
// FIELDS reach shape->slot(): {"value": 3}
// FIELDS reach shape->id: {"value": 4, "indirect": true}
// FIELDS reach joined.common: {"value": 2}
// FIELDS reach own.common: {"value": 4}
// FIELDS reach *cursor: {"value": 5, "parameter": null}
// FIELDS reach settings::level: {"value": -1, "global": true}
// FIELDS reach registry.first[0]: {"value": 6, "global": true}
// FIELDS reach registry.first: {"value": [6], "indirect": true}
// VALUES settings::reset level: [0]
// FIELDS reach label: {"value": "mine", "global": true}
// LAST Client::Client this->config: {"retries": 3, "timeout": 30}
// VALUES unpack level: [5, 6]
// VALUES unpack bias: [-2]
// VALUES unpack far: [7, -3]
// VALUES unpack::lambda total: [3, 5, 6]
// VALUES join parts$0: [11]
// VALUES join parts$1: [22]
#include <lstrace/lstrace.h>
#include <string>
#include <vector>

namespace settings {
int level;
LSTRACE void reset() { level = 0; }
} // namespace settings

static struct {
  std::vector<int> first{0};
} registry;
thread_local std::string label;

struct Shape {
  int id = 0;
  virtual ~Shape() = default;
  virtual int &slot() { return id; }
  virtual void grow() { ++id; }
};

struct Square : Shape {
  int side = 0;
};

struct Shared {
  int common = 0;
};
struct Left : virtual Shared {};
struct Right : virtual Shared {};
struct Joined : Left, Right {};

LSTRACE static void reach(Shape *shape, Joined &joined, int *&cursor) {
  shape->slot() = 3;
  shape->grow();
  joined.common = 2;
  Joined own;
  own.common = 4;
  *cursor = 5;
  settings::level = -1;
  registry.first[0] = 6;
  registry.first = {6};
  label = "mine";
  delete shape;
}

struct Config {
  int retries = 3;
  int timeout = 30;
};

struct Client {
  Config config;
  LSTRACE Client() : config() {}
};

struct Mode {
  unsigned read : 1, level : 3;
  int bias : 4;
};

struct Spread {
  char near;
  int far : 5;
};

LSTRACE static void unpack(Spread &spread) {
  auto [read, level, bias] = Mode{1, 5, -2};
  level = 6;
  auto &[near, far] = spread;
  far = -3;
  int total = 0;
  auto count = [&total](this auto &&self, int left) -> void {
    total += left;
    if (left > 1)
      self(left - 1);
  };
  count(3);
}

template <typename... Parts> LSTRACE void join(Parts... parts) {}

int main() {
  Joined joined;
  int number = 0, *cursor = &number;
  reach(new Square, joined, cursor);
  settings::reset();
  Client client;
  Spread spread = {1, 7};
  unpack(spread);
  join(11, 22);
}

// A pointer to a function has its name, and one to a base the object's class.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags='-fno-rtti -static' %s
// FIELDS functions action: {"text": "shop::restart"}
// FIELDS functions action: {"text": "stop"}
// FIELDS functions action: {"value": null, "text": null}
// FIELDS functions wild: {"value": "0x1234", "text": null}
// FIELDS functions print: {"text": "puts"}
// FIELDS shapes shape: {"text": "Square"}
// FIELDS shapes shape: {"text": "shop::Circle<int>"}
// FIELDS shapes second: {"text": "Square"}
// FIELDS shapes owner: {"text": "Square"}
// FIELDS shapes whole: {"text": "Square"}
// FIELDS shapes wild: {"value": "0x1234", "text": null}
#include <cstdio>
#include <lstrace/lstrace.h>
#include <memory>

struct Shape {
  virtual ~Shape() = default;
};
struct Named {
  virtual void name() {}
};
namespace shop {
void restart() { std::puts("restart"); }
template <typename> struct Circle : Shape {};
} // namespace shop
namespace {
struct Square : Shape, Named {};
void stop() { std::puts("stop"); }
} // namespace

LSTRACE static void functions(int (*print)(const char *)) {
  void (*action)() = shop::restart;
  action = stop;
  action = nullptr;
  auto wild = reinterpret_cast<void (*)()>(0x1234);
}

LSTRACE static void shapes(Shape *shape, Named *second, Shape &whole) {
  shop::Circle<int> circle;
  shape = &circle;
  std::unique_ptr<Shape> owner = std::make_unique<Square>();
  auto *wild = reinterpret_cast<Shape *>(0x1234);
}

int main() {
  functions(std::puts);
  Square square;
  shapes(&square, &square, square);
}

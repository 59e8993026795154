// The standard types that are shown by a name or a text, and some rarer ones.
// RUN: %build -std=c++20 -O2 && %check
// RUN: %build -std=c++20 -stdlib=libc++ && %check
#include <any>
#include <array>
#include <filesystem>
#include <functional>
#include <lstrace/lstrace.h>
#include <memory>
#include <valarray>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  int id = 1;
};
struct Circle : Shape {
  int radius = 777;
};
struct Ring : Circle {
  std::string label = "hole";
};

int twice(int number) { return 2 * number; }
LSTRACE void draw(const Shape &shape) {}
LSTRACE void notify(std::weak_ptr<int> peer) {}
LSTRACE void greet(const wchar_t *wide, const char16_t *half, char *plain) {}

LSTRACE int main() {
  // CHECK: "path":"step",{{.*}}"text":"twice"
  std::function<int(int)> step = twice;
  // CHECK: "path":"step",{{.*}}"text":"std::negate<int>"
  step = std::negate<int>();
  // CHECK: "path":"step",{{.*}}"value":null
  step = nullptr;
  // CHECK: "path":"setting",{{.*}}"text":"double"
  std::any setting = 2.5;
  // CHECK: "path":"gains",{{.*}}"value":[1,2]
  std::valarray<int> gains = {1, 2};
  // CHECK: "path":"letters",{{.*}}"value":["o","k"],"text":"ok"
  std::vector<char> letters = {'o', 'k'};
  // CHECK: "path":"file",{{.*}}"value":"/tmp/pear"
  std::filesystem::path file = "/tmp/pear";

  auto owner = std::make_shared<int>(5);
  std::weak_ptr<int> watcher = owner;
  // CHECK: "path":"peer",{{.*}}"value":"0x{{[0-9a-f]+}}","parameter"
  notify(watcher);
  owner.reset();
  // CHECK: "path":"peer",{{.*}}"text":"expired"
  notify(watcher);

  // CHECK: "path":"shape",{{.*}}"value":{"id":1},
  draw(Shape());
  // CHECK: "path":"shape",{{.*}}"value":{"id":1,"radius":777},"text":"Circle"
  draw(Circle());
  // CHECK: "path":"shape",{{.*}}"radius":777,"label":"hole"},"text":"Ring"
  draw(Ring());

  // CHECK: "path":"title",{{.*}}"value":"péar"
  wchar_t title[8] = L"péar";
  // CHECK: "path":"tag",{{.*}}"value":"lime"
  char8_t tag[8] = u8"lime";
  char line[8] = "sloe", unwritten[8];
  // CHECK: "path":"wide",{{.*}}"text":"péar"
  // CHECK: "path":"half",{{.*}}"text":"date"
  // CHECK: "path":"plain",{{.*}}"text":"sloe"
  greet(title, u"date", line);
  // CHECK: "path":"plain",{{.*}}"text":{"unknown":"not copied"}
  greet(nullptr, nullptr, unwritten);

  typedef bool Mask __attribute__((ext_vector_type(16)));
  Mask lanes = false;
  // CHECK: "path":"lanes",{{.*}}"value":512
  lanes[9] = true;
  std::array<int, 0> empty;
  // CHECK: "path":"none",{{.*}}"value":[]
  const auto &none = empty;
}

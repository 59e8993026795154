// Containers nest, and a change on the heap is a change of their value.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=-stdlib=libc++ %s
// CHANGES members user.name: ["ann", "ann, whose name is far too long to fit", {"0": "A"}]
// VALUES members user.ids: [[1, 2], [1, 7]]
// FIELDS members user.name[0]: {"value": "A", "line": 36}
// CHANGES members words: [["a", "bb"], ["zz", "bb"]]
// LAST members tree: {"value": 1, "children": [{"value": 2, "children": []}]}
// VALUES wrappers maybe: [null, "hi", null]
// CHANGES wrappers fixed: [[1, 2, 3], [9, 2, 3]]
// VALUES wrappers view: [[1, 2, 3], [9, 2, 3]]
// VALUES wrappers tail: [[2, 3]]
// LAST wrappers both: {"first": 1, "second": "p"}
// LAST wrappers owner: null
// LAST wrappers shared: null
// VALUES wrappers wide: ["wide"]
// FIELDS wrappers many: {"truncated": true}
#include <array>
#include <lstrace/lstrace.h>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct User {
  std::string name;
  int age;
  std::vector<int> ids;
};

LSTRACE static void members() {
  User user{"ann", 3, {1, 2}};
  user.ids.reserve(100);
  user.name += ", whose name is far too long to fit";
  user.name[0] = 'A';
  user.ids[1] = 7;
  std::vector<std::string> words{"a", "bb"};
  words[0] = "zz";
  struct Node {
    int value;
    std::vector<Node> children;
  } tree{1, {{2, {}}}};
}

LSTRACE static void wrappers() {
  std::optional<std::string> maybe;
  maybe = "hi";
  maybe.reset();
  std::array<int, 3> fixed = {1, 2, 3};
  std::span<int> view(fixed);
  [[maybe_unused]] std::span<int, 2> tail(&fixed[1], 2);
  view[0] = 9;
  std::pair<int, std::string> both{1, "p"};
  auto owner = std::make_unique<int>(1);
  owner.reset();
  auto shared = std::make_shared<int>(1);
  shared = nullptr;
  std::wstring wide = L"wide";
  std::vector<int> many(1000);
}

int main() {
  members();
  wrappers();
}

// Deques, their adaptors, bits, spans and strings, with either library.
// RUN: %check-case --opt=-O2 %s
// RUN: %check-case --opt=-O0 --flags=-stdlib=libc++ %s
// RUN: %check-case --opt=-O0 --flags=-D_GLIBCXX_USE_CXX11_ABI=0 %s
// VALUES blocks queue: [[1, 2], [0, 1, 2], [0, 1]]
// LAST blocks words: ["b", "a"]
// LAST blocks line: [2]
// LAST blocks pile: [1, 2]
// LAST blocks heap: [9, 1]
// VALUES bits flags: [[true, false, true], [false, true, false], [false, true]]
// VALUES bits mask: [[true, false, true], [true, true, true]]
// LAST views window: [2, 3]
// LAST views fixed: [1]
// VALUES views name: ["pear", "pears"]
// LAST views wide: "wide"
// LAST views derived: {"vector": [1, 2], "extra": 3}
// FIELDS large numbers: {"truncated": true, "length": 1000, "last": 0}
// FIELDS large numbers: {"length": 1000, "last": 1}
// FIELDS large numbers: {"length": 1001, "last": 1}
// FIELDS large waiting: {"length": 3000, "last": 5}
// FIELDS large waiting: {"length": 3001, "last": 6}
// FIELDS large many: {"length": 5001, "last": true}
// FIELDS large text: {"length": 300, "truncated": true}
// FIELDS large text: {"length": 301}
// FIELDS large names: {"length": 40, "last": "x"}
// FIELDS large names: {"length": 40, "last": "y"}
#include <bitset>
#include <deque>
#include <lstrace/lstrace.h>
#include <queue>
#include <span>
#include <stack>
#include <string>
#include <vector>

LSTRACE static void blocks() {
  std::deque<int> queue{1, 2};
  queue.push_front(0);
  queue.pop_back();
  std::deque<std::string> words{"a"};
  words.push_front("b");
  std::queue<int> line(std::deque{1, 2});
  line.pop();
  std::stack<int> pile;
  pile.push(1);
  pile.push(2);
  std::priority_queue<int> heap;
  heap.push(1);
  heap.push(9);
}

LSTRACE static void bits() {
  std::vector<bool> flags{true, false, true};
  flags.flip();
  flags.pop_back();
  std::bitset<3> mask(5);
  mask.set(1);
}

struct Derived : std::vector<int> {
  Derived() : vector{1, 2} {}
  int extra = 3;
};

LSTRACE static void views() {
  int row[] = {1, 2, 3};
  std::span<int> window(row + 1, 2);
  std::span<int, 1> fixed(row, 1);
  std::string name = "pear";
  name += "s";
  std::u16string wide = u"wide";
  Derived derived;
}

template <typename Row, typename T> static void setLast(Row &row, T value) {
  row.back() = value;
}

LSTRACE static void large() {
  std::vector<int> numbers(1000);
  setLast(numbers, 1);
  numbers.push_back(1);
  std::deque<int> waiting(3000, 5);
  waiting.push_back(6);
  std::vector<bool> many(5001);
  setLast(many, true);
  std::string text(300, '.');
  text += '.';
  std::vector<std::string> names(40, "x");
  setLast(names, "y");
}

int main() {
  blocks();
  bits();
  views();
  large();
}

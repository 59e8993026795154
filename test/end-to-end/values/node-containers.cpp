// Maps, sets and lists show as their elements, with either library.
// RUN: %check-case --opt=-O2 %s
// RUN: %check-case --opt=-O0 --flags=-stdlib=libc++ %s
// RUN: %check-case --opt=-O0 --flags=-D_GLIBCXX_USE_CXX11_ABI=0 %s
// VALUES trees stock: [[], [{"first": "pear", "second": 2}], [{"first": "fig", "second": 1}, {"first": "pear", "second": 2}], [{"first": "fig", "second": 1}]]
// LAST trees twice: [{"first": 1, "second": "a"}, {"first": 1, "second": "b"}]
// LAST trees letters: ["a", "b", "c", "d", "e", "f", "g"]
// LAST trees bag: [3, 3, 1]
// LAST trees wide: [{"x": 1}, {"x": 2}]
// LAST trees packed: [{"x": 1, "y": 2}]
// LAST tables single: [{"first": 7, "second": [8.5]}]
// LAST tables same: [{"first": "k", "second": "v"}, {"first": "k", "second": "v"}]
// LAST tables one: [6]
// LAST tables both: [4, 4]
// LAST tables aligned: [{"first": 1, "second": {"x": 2}}]
// VALUES lists chain: [[5, 4], [4, 5], []]
// VALUES lists forward: [["a"], ["a string too long to fit in its object", "a"]]
// LAST lists nested: [{"first": 1, "second": [[1, 2], []]}]
// LAST passOn counts: [{"first": "a", "second": 1}]
// FIELDS large ordered: {"truncated": true, "length": 1000, "last": 999}
// FIELDS large named: {"length": 50, "last": {"first": 49, "second": "49"}}
// FIELDS large ring: {"length": 100, "last": 7}
// FIELDS large ring: {"length": 100, "last": 8}
// FIELDS large open: {"length": 100, "last": 6}
// FIELDS large endless: {"truncated": true, "length": null, "last": null}
// FIELDS large hashed: {"truncated": true, "length": 1000, "last": null}
#include <forward_list>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct alignas(32) Wide {
  int x;
  auto operator<=>(const Wide &) const = default;
};

struct __attribute__((packed)) Packed {
  int x, y;
  bool operator<(const Packed &other) const { return x < other.x; }
};

LSTRACE static void trees() {
  std::map<std::string, int> stock;
  stock.emplace("pear", 2);
  stock.emplace("fig", 1);
  stock.erase("pear");
  std::multimap<int, char> twice{{1, 'a'}, {1, 'b'}};
  std::set<char> letters{'d', 'a', 'g', 'c', 'b', 'f', 'e'};
  std::multiset<int, std::greater<>> bag{3, 1, 3};
  std::set<Wide> wide{{2}, {1}};
  std::set<Packed> packed{{1, 2}};
}

LSTRACE static void tables() {
  std::unordered_map<int, std::vector<double>> single{{7, {8.5}}};
  std::unordered_multimap<char, std::string> same{{'k', "v"}, {'k', "v"}};
  std::unordered_set<long> one{6};
  std::unordered_multiset<int> both{4, 4};
  std::unordered_map<int, Wide> aligned{{1, {2}}};
}

LSTRACE static void lists() {
  std::list<int> chain{5, 4};
  chain.reverse();
  chain.clear();
  std::forward_list<std::string> forward{"a"};
  forward.push_front("a string too long to fit in its object");
  std::map<int, std::list<std::set<int>>> nested{{1, {{2, 1}, {}}}};
}

LSTRACE static void passOn(const std::map<char, long> &counts) {}

template <typename Set> static Set upTo(int count) {
  Set made;
  for (int number = 0; number < count; ++number)
    if constexpr (requires { made[0]; })
      made[number] = std::to_string(number);
    else
      made.insert(number);
  return made;
}

static void bump(std::list<int> &ring) { ++ring.back(); }

LSTRACE static void large() {
  auto ordered = upTo<std::set<int>>(1000);
  auto named = upTo<std::map<int, std::string>>(50);
  auto hashed = upTo<std::unordered_set<int>>(1000);
  std::list<int> ring(100, 7);
  bump(ring);
  std::forward_list<int> open(100, 6), endless(5000);
}

int main() {
  trees();
  tables();
  lists();
  passOn({{'a', 1}});
  large();
}

// Library types show as what they hold.
// RUN: %check-case %s
// RUN: %check-case --flags=-stdlib=libc++ %s
// LAST gather stock: [{"first": "fig", "second": 1}, {"first": "pear", "second": 2}]
// LAST gather single: [{"first": 7, "second": 8}]
// LAST gather seen: [1, 2, 3]
// LAST gather chain: [5, 4]
// LAST gather queue: [0, 1, 2]
// LAST gather row: [1, "a", true]
// LAST gather flags: [true, false, true]
// CHANGES gather either: [3, "three"]
// LAST gather pause: 250
// FIELDS gather action: {"text": "restart"}
// LAST gather key: "lem"
#include <chrono>
#include <deque>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

struct Slice {
  const char *start;
  std::size_t size;
  LSTRACE_VIEW(start, size)
};

void restart() {}

LSTRACE static void gather() {
  std::map<std::string, int> stock{{"pear", 2}, {"fig", 1}};
  std::unordered_map<int, int> single{{7, 8}};
  std::set<int> seen{3, 1};
  seen.insert(2);
  std::list<int> chain{5, 4};
  std::deque<int> queue{1, 2};
  queue.push_front(0);
  std::tuple<int, char, bool> row{1, 'a', true};
  std::vector<bool> flags{true, false, true};
  std::variant<int, std::string> either = 3;
  either = "three";
  std::chrono::milliseconds pause(250);
  void (*action)() = restart;
  action();
  Slice key{"lemon", 3};
}

int main() { gather(); }

// Tuples, variants, times, iterators and references, with either library.
// RUN: %check-case --opt=-O2 %s
// RUN: %check-case --opt=-O0 --flags=-stdlib=libc++ %s
// FLAGS: -std=c++2b
// LAST tuples row: [1, "a", true]
// LAST tuples none: []
// LAST tuples mixed: [{}, "text", [2, [3]]]
// CHANGES choices either: [3, "three", 4]
// LAST choices nothing: {}
// LAST choices plain: 2.5
// LAST choices broken: null
// CHANGES choices result: ["fine", 404]
// CHANGES choices done: [null, "late"]
// CHANGES choices maybe: [null, [1], null]
// LAST choices each: [1, ["b"]]
// LAST times pause: 250
// LAST times moment: 1.5
// LAST references borrowed: "kept"
// LAST references several: [4, 4]
// LAST iterators unset: [null, null, null, null, null, null, null]
#include <chrono>
#include <deque>
#include <expected>
#include <forward_list>
#include <functional>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

struct Empty {};

LSTRACE static void tuples(const std::tuple<> &none) {
  std::tuple<int, char, bool> row{1, 'a', true};
  std::tuple<Empty, std::string, std::tuple<int, std::vector<int>>> mixed{
      {}, "text", {2, {3}}};
}

struct Thrower {
  Thrower() { throw 0; }
  Thrower(const Thrower &) {}
};

static void spoil(std::variant<int, Thrower> &target) {
  try {
    target.emplace<1>();
  } catch (int) {
  }
}

LSTRACE static void choices() {
  std::variant<int, std::string> either = 3;
  either = "three";
  either = 4;
  std::variant<std::monostate, int> nothing;
  std::variant<int, double> plain = 2.5;
  std::variant<int, Thrower> broken = 1;
  spoil(broken);
  std::expected<std::string, int> result = "fine";
  result = std::unexpected(404);
  std::expected<void, std::string> done;
  done = std::unexpected("late");
  std::optional<std::vector<int>> maybe;
  maybe.emplace(1, 1);
  maybe.reset();
  std::vector<std::variant<int, std::vector<std::string>>> each{
      1, std::vector<std::string>{"b"}};
}

LSTRACE static void times() {
  std::chrono::milliseconds pause(250);
  using Seconds = std::chrono::duration<double>;
  std::chrono::time_point<std::chrono::steady_clock, Seconds> moment(
      Seconds(1.5));
}

LSTRACE static void references(std::string kept, int number) {
  std::reference_wrapper<std::string> borrowed = kept;
  std::vector<std::reference_wrapper<int>> several{number, number};
}

using Iterators =
    std::tuple<std::vector<int>::iterator, std::deque<int>::const_iterator,
               std::list<int>::reverse_iterator, std::map<int, int>::iterator,
               std::map<int, int>::const_iterator,
               std::unordered_map<int, int>::iterator,
               std::forward_list<int>::iterator>;

LSTRACE static void iterators(const Iterators &unset) {}

int main() {
  tuples({});
  choices();
  times();
  references("kept", 4);
  iterators({});
}

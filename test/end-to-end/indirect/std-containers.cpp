// Standard strings, views and vectors are shown by their contents.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=-ftrivial-auto-var-init=zero %s
// LAST greet name: "world"
// LAST greet text: "hello, world, and welcome to the trace"
// RETURNS greet: ["hello, world, and welcome to the trace"]
// LAST trim view: "core"
// CHANGES collect numbers: [[], [1], [1, 4], [1, 4, 9], [1, 4]]
// LAST collect label: "ok"
#include <cstdio>
#include <lstrace/lstrace.h>
#include <string>
#include <string_view>
#include <vector>

LSTRACE static std::string greet(const std::string &name) {
  std::string text = "hello, ";
  text += name;
  text += ", and welcome to the trace";
  return text;
}

LSTRACE static std::size_t trim(std::string_view view) {
  view.remove_prefix(2);
  view.remove_suffix(1);
  return view.size();
}

LSTRACE static void collect() {
  std::vector<int> numbers;
  for (int i = 1; i <= 3; ++i)
    numbers.push_back(i * i);
  numbers.pop_back();
  std::string label = "no";
  label = "ok";
  std::printf("%zu %s\n", numbers.size(), label.c_str());
}

int main() {
  std::puts(greet("world").c_str());
  std::printf("%zu\n", trim("  core "));
  collect();
}

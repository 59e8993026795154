// A store through a map has the key in its path.
// RUN: %check-case %s
// RUN: %check-case --flags=-stdlib=libc++ %s
// LAST count stock["pear"]: 2
// FIELDS count stock["fig"]: {"value": 1}
// FIELDS count names[40000]: {"value": "far"}
// FIELDS count heights[...]: {"value": 5}
// FIELDS count it->second: {"value": 9}
#include <cstdio>
#include <lstrace/lstrace.h>
#include <map>
#include <string>
#include <unordered_map>

LSTRACE static int count(std::map<std::string, int> &stock) {
  for (std::string name : {"pear", "fig", "pear"})
    stock[name] += 1;
  std::unordered_map<int, std::string> names;
  names[40000] = "far";
  std::map<std::pair<int, int>, int> heights;
  heights[{1, 2}] = 5;
  auto it = stock.find("fig");
  it->second = 9;
  return stock["fig"] + stock["pear"];
}

int main() {
  std::map<std::string, int> stock;
  std::printf("%d\n", count(stock));
}

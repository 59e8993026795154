// Writes by way of the standard library's operators, algorithms and proxies.
// RUN: %check-case %s
// RUN: %check-case --opt=-O2 --flags=-stdlib=libc++ %s
// VALUES Store::change this->sizes: [[1, 2, 3], [1, 2, 3, 4]]
// FIELDS Store::change this->flags[2]: {"value": true}
// FIELDS Store::change this->flags[3]: {"value": true}
// FIELDS Store::change this->bits[66]: {"value": true}
// FIELDS Store::change this->byColor[Blue].y: {"value": 4}
// FIELDS Store::change this->index["moved"]: {"value": [3]}
// FIELDS Store::change this->row[1]: {"value": 5}
// FIELDS Store::change this->points[0]->x: {"value": 3}
// VALUES Store::change this->name: ["abc", "xyc"]
// VALUES Store::change this->title: ["same", "same"]
// VALUES Store::change this->total: [1.5]
// ABSENT Store::change this->lock
// ABSENT Store::change this->log
// FIELDS Store::change errno: {"value": 0, "global": true}
// VALUES locals text: ["", "a", "a"]
// VALUES locals table: [[0, 0, 0], [0, 2, 0], [0, 2, 0, 3]]
// FIELDS locals fixed[2]: {"value": 4, "address": null}
// FIELDS locals word: {"text": "hello"}
// FIELDS locals ages: {"value": [{"first": 1, "second": 0}], "indirect": true}
// VALUES locals ages[1]: [30, 31]
// VALUES locals first: [1, 2]
// ABSENT release *point
#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cerrno>
#include <cstring>
#include <lstrace/lstrace.h>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <tuple>
#include <unistd.h>
#include <vector>

enum class Color { Red, Blue };

struct Point {
  int x, y;
};

struct Store {
  std::vector<int> sizes{3, 1, 2};
  std::vector<bool> flags = std::vector<bool>(9);
  std::bitset<70> bits;
  std::map<Color, Point> byColor;
  std::map<std::string, std::vector<int>> index;
  std::tuple<int, int> row;
  std::vector<std::unique_ptr<Point>> points;
  char name[8] = {};
  std::string title;
  std::atomic<double> total{0};
  std::mutex lock;
  std::ostringstream log;

  LSTRACE void change(int length, std::string key) {
    std::lock_guard<std::mutex> held(lock);
    std::sort(sizes.begin(), sizes.end());
    std::sort(sizes.begin(), sizes.end());
    sizes.push_back(4);
    flags[2] = true;
    flags[3] = flags[2];
    bits[66] = true;
    byColor[Color::Blue].y = 4;
    index[std::move(key)].push_back(3);
    std::get<1>(row) = 5;
    points.push_back(std::make_unique<Point>());
    points[0]->x = 3;
    std::strcpy(name, "abc");
    std::memcpy(name, "xy", length);
    title = "same";
    title = "same";
    total.fetch_add(1.5);
    this->log << 3;
    errno = 0;
  }
};

LSTRACE static void bump(int &number) { ++number; }

LSTRACE static void locals(int slot) {
  std::string text;
  text = "a";
  text = "a";
  std::vector<int> table(3);
  table[1] = 2;
  // This call could change the table, and must not be said to have.
  usleep(0);
  table.push_back(3);
  std::map<int, int> ages;
  ages[1] = 30;
  ages[1] = 31;
  std::array<int, 3> fixed{};
  fixed[slot] = 4;
  [[maybe_unused]] const char *word = "hello";
  auto [first, second] = std::make_pair(1, 2);
  bump(first);
}

static void dispose(Point *gone) { delete gone; }

LSTRACE static void release(Point *point) { dispose(point); }

int main() {
  Store().change(2, "moved");
  locals(2);
  release(new Point{1, 2});
}

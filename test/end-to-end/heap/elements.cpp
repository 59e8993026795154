// A store to an element is recorded with its index, however large the
// container.
// RUN: %check-case %s
// RUN: %check-case --flags=-stdlib=libc++ %s
// FIELDS fill table[500]: {"value": 7}
// FIELDS fill table[501]: {"value": 8}
// FIELDS fill grid[2][300]: {"value": 9}
// FIELDS fill waiting[700]: {"value": 10}
// FIELDS fill window[1]: {"value": 11}
// FIELDS fill text[400]: {"value": "!"}
// FIELDS Board::mark this->cells[4]: {"value": 1}
// FIELDS Board::mark scores[0]: {"value": 12}
#include <array>
#include <cstdio>
#include <deque>
#include <lstrace/lstrace.h>
#include <span>
#include <string>
#include <vector>

struct Board {
  std::array<int, 9> cells{};
  LSTRACE void mark(int cell, std::vector<int> &scores) {
    cells[cell] = 1;
    scores[0] = 12;
  }
};

LSTRACE static int fill(int index) {
  std::vector<int> table(1000);
  table[index] = 7;
  table.at(index + 1) = 8;
  std::vector<std::vector<int>> grid(3, table);
  grid[2][300] = 9;
  std::deque<int> waiting(1000);
  waiting[700] = 10;
  std::span<int> window(table.data() + 900, 4);
  window[1] = 11;
  std::string text(500, '.');
  text[400] = '!';
  Board().mark(4, table);
  return table[0] + table[901] + grid[2][300] + waiting[700] + text[400];
}

int main() { std::printf("%d\n", fill(500)); }

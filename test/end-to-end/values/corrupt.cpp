// A container that is not sound is marked, and shows no element.
// RUN: %check-case --opt=-O2 %s
// RUN: %check-case --opt=-O0 --flags=-stdlib=libc++ %s
// VALUES look value: [[1, 2, 3], {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}, {"unknown": "unreadable"}]
// EVENTS survive: ["enter", "return"]
#include <cstdint>
#include <cstring>
#include <deque>
#include <forward_list>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <random>
#include <set>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

LSTRACE static void look(const auto &value) {}
LSTRACE static void glance(const auto &value) {}

template <typename T> static std::uintptr_t *wordsOf(T &object) {
  return reinterpret_cast<std::uintptr_t *>(&object);
}

/// Shows it while the word that holds `from` holds `to`.
static void lookWith(auto &value, std::uintptr_t *word, std::uintptr_t from,
                     std::uintptr_t to) {
  while (*word != from)
    ++word;
  *word = to;
  look(value);
  *word = from;
}

static std::uintptr_t addressOf(const auto &element) {
  return reinterpret_cast<std::uintptr_t>(&element);
}

/// Each word of the container in turn gets bad values.
template <typename T> static void scramble(const T &sound) {
  static std::mt19937_64 random(1);
  for (size_t word = 0; word < sizeof(T) / 8; ++word)
    for (int round = 0; round < 16; ++round) {
      T &live = const_cast<T &>(sound);
      std::uintptr_t before = wordsOf(live)[word];
      wordsOf(live)[word] =
          round % 2 ? random() >> random() % 64 : before + random() % 128 - 64;
      glance(live);
      wordsOf(live)[word] = before;
    }
}

LSTRACE static void survive() {
  scramble(std::map<std::string, std::string>{{"a", "b"}, {"c", "d"}});
  scramble(std::deque<std::string>(40, "e"));
  scramble(std::list<std::vector<int>>(20, {1}));
  scramble(std::vector<bool>(5000));
  scramble(std::variant<int, std::string>("f"));
}

int main() {
  std::set<int> tree{1, 2, 3};
  look(tree);
  lookWith(tree, wordsOf(tree), 3, 2);
  lookWith(tree, wordsOf(tree), 3, 4);
  auto *leaf = reinterpret_cast<std::uintptr_t *>(
      (addressOf(*tree.begin()) - 25) & ~std::uintptr_t(7));
  lookWith(tree, leaf + 1, 0, addressOf(*leaf));

  std::list<int> ring{1, 2, 3};
  lookWith(ring, wordsOf(ring), addressOf(ring.front()) - 16, 0x1000);
  auto *middle = wordsOf(*std::next(ring.begin())) - 2;
  lookWith(ring, middle, addressOf(ring.back()) - 16,
           addressOf(ring.front()) - 16);

  std::forward_list<long> open{1, 2};
  auto *end = wordsOf(*std::next(open.begin())) - 1;
  lookWith(open, end, 0, addressOf(open.front()) - 8);

  std::unordered_set<int> table{1, 2, 3};
  lookWith(table, wordsOf(table), 3, 1000);

  std::vector<long> row{1, 2, 3};
  std::uintptr_t past = addressOf(row.back()) + 8;
  lookWith(row, wordsOf(row), past, past - 32);
  lookWith(row, wordsOf(row), past, past - 3);
  lookWith(row, wordsOf(row), past, past + 8);

  std::string text(100, '.');
  lookWith(text, wordsOf(text), addressOf(text[0]), 0x1000);
  survive();
}

// What the programs of programs.py share. Each has a secret of its own, which
// is made at run time, so that no source file holds it.
#include <lstrace/lstrace.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

/// Four bytes, repeated as often as it takes. run.py sets the first three.
LSTRACE_SKIP static char secret[4];

LSTRACE_SKIP static void chooseSecret(int program) {
  const char *start = getenv("SECRET_START");
  secret[0] = start[0];
  secret[1] = start[1];
  secret[2] = start[2];
  secret[3] = char('0' + program % 64);
}

LSTRACE_SKIP __attribute__((noinline)) static void smear(void *memory,
                                                         size_t size) {
  for (size_t at = 0; at < size; ++at)
    static_cast<volatile char *>(memory)[at] = secret[at % 4];
}

template <typename T> LSTRACE_SKIP void hide(T &place) {
  smear(&place, sizeof place);
}
LSTRACE_SKIP inline void hide(std::string &place) {
  place.resize(size_t(12) << secret[3] % 3);
  smear(place.data(), place.size());
}
template <typename T> LSTRACE_SKIP void hide(std::vector<T> &place) {
  place.resize(8);
  for (T &element : place)
    hide(element);
}
template <typename T> LSTRACE_SKIP void hide(std::optional<T> &place) {
  hide(place.emplace());
}
LSTRACE_SKIP static long secretBits() {
  long bits;
  hide(bits);
  return bits;
}

LSTRACE_SKIP __attribute__((noinline)) static void dirtyStack() {
  char area[8192];
  smear(area, sizeof area);
}

LSTRACE_SKIP __attribute__((noinline)) static void dirtyHeap() {
  void *blocks[64];
  for (size_t index = 0; index < 64; ++index)
    smear(blocks[index] = malloc(16 * index + 8), 16 * index + 8);
  for (void *block : blocks)
    free(block);
}

/// Untraced code that changes the first byte of what it is handed.
LSTRACE_SKIP __attribute__((noinline)) static void poke(void *object) {
  ++*static_cast<volatile char *>(object);
}

/// Memory that nothing clears, as a program's own pool has.
template <typename T> LSTRACE_SKIP T *fromPool() {
  alignas(T) static char room[sizeof(T)];
  smear(room, sizeof room);
  return reinterpret_cast<T *>(room);
}

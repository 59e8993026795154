// Containers of many shapes and sizes. `stay` changes none of them, but moves
// the runtime between its two walks, whose hashes must agree.
#include <csignal>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

struct Odd {
  char Tag;
  std::string Name;
  int Numbers[3];
};

/// While a fault's signal is ignored, nothing is read directly.
[[gnu::noinline]] static void stay(void *Value) {
  static bool Ignores;
  Ignores = !Ignores;
  std::signal(SIGBUS, Ignores ? SIG_IGN : SIG_DFL);
  asm volatile("" : : "r"(Value) : "memory");
}

template <typename Container> LSTRACE static void grow(auto Make) {
  Container All;
  for (int Count = 0; Count < 80; ++Count) {
    All.insert(All.end(), Make(Count));
    stay(&All);
    stay(&All);
  }
}

static int number(int Count) { return Count * 37 % 101; }
static char letter(int Count) { return char('a' + Count % 26); }
static std::string text(int Count) {
  return std::string(Count * 7 % 50, letter(Count));
}
static auto entry(int Count) { return std::pair(text(Count), Count); }

int main() {
  grow<std::string>(letter);
  grow<std::vector<int>>(number);
  grow<std::vector<std::string>>(text);
  grow<std::vector<std::string_view>>(
      [](int Count) { return &"abcdefgh"[Count % 8]; });
  grow<std::vector<Odd>>(
      [](int Count) { return Odd{'x', text(Count), {Count}}; });
  grow<std::vector<std::vector<std::string>>>(
      [](int Count) { return std::vector(Count % 9, text(Count)); });
  grow<std::list<int>>(number);
  grow<std::list<std::string>>(text);
  grow<std::set<int>>(number);
  grow<std::map<std::string, int>>(entry);
  grow<std::unordered_map<std::string, int>>(entry);
}

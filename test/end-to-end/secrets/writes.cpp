// No way of writing to something that is skipped puts its bytes in the file.
// RUN: %lstrace-clang++ -std=c++20 -O2 %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t
// RUN: grep -q shown-text %t.trace
// RUN: not grep -q -e HIDDEN -e HIDD %t.trace
#include <atomic>
#include <cstring>
#include <lstrace/lstrace.h>
#include <string>
#include <vector>

static constexpr int Hidden = 'H' | 'I' << 8 | 'D' << 16 | 'D' << 24;

LSTRACE_SKIP static std::string token;
LSTRACE_SKIP static int pins[4];
static int count;

struct Lookup {
  int slot;
  int &operator[](const std::string &) { return slot; }
};

struct Account {
  std::string name;
  LSTRACE_SKIP std::vector<std::string> passwords;
  LSTRACE_SKIP char key[16];
  LSTRACE_SKIP std::atomic<int> pin;
  LSTRACE_SKIP int *spare = new int;
  Lookup lookup;
  LSTRACE_SKIP std::string current;

  LSTRACE void change(LSTRACE_SKIP char *buffer, int size) {
    name = "shown-text";
    passwords.push_back("HIDDEN");
    passwords[0] = "HIDDEN";
    passwords.back() += "HIDDEN";
    std::strcpy(key, "HIDDEN");
    std::memcpy(key + 1, "HIDDEN", size);
    *reinterpret_cast<int *>(key + 4) = Hidden;
    pin = Hidden;
    *spare = Hidden;
    token = "HIDDEN";
    pins[1] = Hidden;
    (size ? pins[0] : count) = Hidden;
    std::memcpy(buffer, "HIDDEN", size);
    *reinterpret_cast<int *>(buffer) = Hidden;
    current = "HIDDEN";
    lookup[current] = 1;
    for (std::string &password : passwords)
      password += "HIDDEN";
    [[maybe_unused]] const std::string &alias = current;
  }
};

int main() {
  char buffer[8];
  Account().change(buffer, 6);
}

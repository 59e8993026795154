// A skipped value stays out of the file under its other names: a structured
// binding, a reference that a function returns, a key, an index or a switch.
// RUN: %lstrace-clang++ -std=c++20 -O2 -w --lstrace-all --lstrace-flow %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace:size=1M %t
// RUN: not grep -q HIDD %t.trace
// RUN: %lstrace show --json --branches %t.trace \
// RUN:   | FileCheck %s -DHIDDEN='{"unknown":"not copied"}'
#include <lstrace/lstrace.h>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

constexpr int Hidden = 'H' | 'I' << 8 | 'D' << 16 | 'D' << 24;

struct Login {
  std::string user;
  LSTRACE_SKIP std::string password;
  LSTRACE_SKIP int pin;
  const std::string &secret() const { return password; }
};

LSTRACE_SKIP std::pair<int, std::string> stored = {Hidden, "HIDDEN"};
std::map<std::string, int> hits;

template <typename T> void bindings(T &login) {
  // CHECK: "path":"user",{{.*}}"value":"bob"
  auto [user, password, pin] = login;
  // CHECK: "path":"name",{{.*}}"value":"bob"
  auto &[name, word, number] = login;
  word += "HIDDEN";
  number = Hidden;
  auto closure = [password] {};
  auto [left, right] = stored;
  auto &[first, second] = stored;
  LSTRACE_SKIP auto [one, other] = std::pair(Hidden, Hidden);
  one = other;
}

void keys(const Login &login) {
  // CHECK: "function":"Login::secret",{{.*}}"value":[[HIDDEN]]
  const std::string &alias = login.secret();
  // CHECK: "path":"hits",{{.*}}"value":[{"first":[[HIDDEN]],"second":0}]
  // CHECK: "path":"hits[...]",{{.*}}"value":1
  hits[login.password]++;
  // CHECK: "path":"hits[...]",{{.*}}"value":2
  hits[login.password.c_str()]++;
  for (auto &[key, count] : hits)
    count = 0;
  std::unordered_map<int, int> uses;
  // CHECK: "path":"uses[...]",{{.*}}"value":7
  uses[login.pin] = 7;
  static int counts[256];
  // CHECK: "path":"counts[...]"
  // CHECK-NOT: "address"
  // CHECK-SAME: {{$}}
  counts[login.pin & 255] = 1;
}

int ways(const Login &login) {
  // CHECK: "event":"branch",{{.*}}"function":"ways",{{.*}}"value":"default"
  switch (login.pin) {
  case 1:
    return 1;
  default:
    break;
  }
  // CHECK: "event":"branch",{{.*}}"function":"ways",{{.*}}"value":"case 71"
  switch (login.pin & 255) {
  case 70:
    return 2;
  case 71:
  case 72:
    break;
  default:
    return 3;
  }
  // CHECK: "event":"branch",{{.*}}"function":"ways",{{.*}}"value":true
  return login.pin ? 0 : 3;
}

int main() {
  Login login = {"bob", "HIDDEN", Hidden};
  bindings(login);
  keys(login);
  return ways(login);
}

#include <cstdlib>
#include <lstrace/lstrace.h>
#include <string>

struct Login {
  std::string user;
  LSTRACE_SKIP std::string password;
  int tries = 0;
};

bool check(Login &login) {
  std::string typed = login.password;
  ++login.tries;
  return typed.size() >= 8;
}

int main() {
  Login login = {"alice", getenv("PASSWORD")};
  return !check(login);
}

// The compiler warns where selected code copies a skipped value to a place that
// is recorded, and nowhere else.
// DEFINE: %{compile} = %lstrace-clang++ -std=c++20 --lstrace-all -c %s -o %t.o
// RUN: %{compile} 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{compile} -O2 -stdlib=libc++ 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %{compile} -Werror -Wno-pass-failed
#include <cstdio>
#include <cstring>
#include <lstrace/lstrace.h>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

struct Login {
  long id;
  LSTRACE_SKIP int pin;
};
struct Account {
  LSTRACE_SKIP std::string password;
  LSTRACE_SKIP char key[16];
  std::string note;
};

void open(const std::string &text) {}
void closed(LSTRACE_SKIP const std::string &text) {}
Login whole(Login login) { return login; }

// clang-format off
void copies(Account &account, Login login, std::vector<std::string> &log) {
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: lstrace: a skipped value is copied to 'pin', which is recorded; mark that LSTRACE_SKIP too [-Wpass-failed]
  long pin = login.pin;
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'text'
  std::string text = account.password;
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'note'
  account.note = "<" + account.password.substr(1);
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'log'
  log.push_back(account.password);
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'view'
  std::string_view view = account.password;
  char line[32];
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'line'
  snprintf(line, sizeof line, "%s", account.key);
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'line'
  memcpy(line, account.key, sizeof account.key);
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} passed to 'open' as 'text'
  open(account.password);
  std::map<int, int> tries;
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} is a key of 'tries'
  tries[login.pin]++;
  std::stringstream header;
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'header'
  header << "Bearer " << account.password;
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'header'
  header << login.pin;
  LSTRACE_SKIP std::ostringstream hidden;
  hidden << account.password;
  // CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} copied to 'request'
  std::string request = hidden.str();
}

// CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} returned by 'pinOf'
int pinOf(const Login &login) { return login.pin; }
// CHECK: copies.cpp:[[@LINE+1]]:{{.*}}warning: {{.*}} returned by 'passwordOf'
std::string passwordOf(const Account &account) { return account.password; }
// clang-format on

bool noCopies(Account &account, Login login, LSTRACE_SKIP int given) {
  LSTRACE_SKIP std::string text = account.password;
  const std::string &alias = account.password;
  closed(alias);
  Account other = account;
  Login made = {1, given};
  made = whole(made);
  login.pin = given;
  size_t length = account.password.size() + strlen(account.key);
  bool matches = login.pin == given && text == account.password;
#pragma clang diagnostic ignored "-Wpass-failed"
  int meant = given;
  return matches;
}

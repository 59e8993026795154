// Smart pointers, iterators, optionals and calls that return references are
// steps of a path.
// RUN: %check-case %s
// RUN: %check-case --flags=-stdlib=libc++ %s
// FIELDS settle account->balance: {"value": 4}
// FIELDS settle joint->balance: {"value": 6}
// FIELDS settle maybe->balance: {"value": 8}
// VALUES settle *it: [2, 3]
// FIELDS settle queue.back(): {"value": 30}
// FIELDS settle find().balance: {"value": 40}
#include <cstdio>
#include <list>
#include <lstrace/lstrace.h>
#include <memory>
#include <optional>

struct Account {
  int balance = 0;
};

static Account &find(int id) {
  static Account accounts[4];
  return accounts[id];
}

LSTRACE static int settle(std::shared_ptr<Account> &joint,
                          std::list<int> &queue) {
  auto account = std::make_unique<Account>();
  account->balance = 4;
  joint->balance += 6;
  std::optional<Account> maybe = Account();
  maybe->balance = 8;
  // NOLINTNEXTLINE(modernize-loop-convert): the iterator is the subject.
  for (auto it = queue.begin(); it != queue.end(); ++it)
    *it += 1;
  queue.back() = 30;
  find(2).balance = 40;
  return account->balance + maybe->balance;
}

int main() {
  auto joint = std::make_shared<Account>();
  std::list<int> queue{1, 2};
  std::printf("%d\n", settle(joint, queue));
}

// What untraced code does to a place that it was handed is recorded when the
// call ends.
// RUN: %check-case %s
// RUN: %check-case --flags=-stdlib=libc++ %s
// CHANGES Journal::add this->entries: [[4], [4, 5]]
// FIELDS Journal::add this->entries: {"indirect": true}
// LAST Journal::add this->title: "busy"
// LAST Journal::add this->lock: null
// LAST Journal::add reply: "ok"
// ABSENT Journal::add this->untouched
#include <cstdio>
#include <lstrace/lstrace.h>
#include <memory>
#include <string>
#include <vector>

struct Journal {
  std::vector<int> entries, untouched{1};
  std::string title;
  std::unique_ptr<int> lock = std::make_unique<int>();

  LSTRACE void add(int entry, std::string &reply) {
    entries.push_back(entry);
    title = "busy";
    lock.reset();
    if (untouched.size() == 1)
      reply = "ok";
  }
};

int main() {
  Journal journal;
  std::string reply;
  journal.add(4, reply);
  journal.add(5, reply);
  std::puts(reply.c_str());
}

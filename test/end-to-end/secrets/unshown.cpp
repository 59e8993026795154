// The file holds no byte of the program's that `show --json` does not show.
// Nothing here is marked: each object is made in memory that is full of "JUNK".
// DEFINE: %{check} = rm -f %t.trace \
// DEFINE:   && env LSTRACE_OPTIONS=output=%t.trace:size=1M %t \
// DEFINE:   && not grep -q -E "JUNK|UNKJ|NKJU|KJUN" %t.trace \
// DEFINE:   && %lstrace show --json %t.trace | FileCheck %s
// RUN: %lstrace-clang++ -std=c++20 -O2 %s -o %t && %{check}
// RUN: %lstrace-clang++ -std=c++20 -O0 -stdlib=libc++ %s -o %t && %{check}
#include <bitset>
#include <cstring>
#include <lstrace/lstrace.h>
#include <new>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct Padded {
  char tag;
  long number;
};
struct Large {
  Padded parts[3];
  unsigned flag : 1;
  long double real;
};
struct Job {
  int id;
  char name[48];
  long untouched[2];
};

alignas(16) static char room[2048];

__attribute__((noinline)) static void *junk() {
  for (size_t at = 0; at < sizeof room; ++at)
    static_cast<volatile char *>(room)[at] = "JUNK"[at % 4];
  return room;
}

template <typename T> LSTRACE void show(const T &referred) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
  [[maybe_unused]] T copy = referred;
}

__attribute__((noinline)) void count(Job *job) { job->id = 7; }

LSTRACE void change(Job *job) {
  count(job);
  strcpy(job->name, "backup");
}

int main() {
  auto *padded = new (junk()) Padded;
  padded->tag = 'a', padded->number = 1;
  // CHECK: "path":"copy",{{.*}}"value":{"tag":"a","number":1}
  show(*padded);

  auto *large = new (junk()) Large;
  for (Padded &each : large->parts)
    each.tag = 'b', each.number = 2;
  large->flag = 1, large->real = 1.5;
  // CHECK: "path":"copy",{{.*}}"number":2}],"flag":1,"real":1.5}
  show(*large);
  // CHECK: "path":"copy",{{.*}}"value":[{"tag":"b","number":2},
  show(std::vector(large->parts, large->parts + 3));

  // CHECK: "path":"copy",{{.*}}"value":null
  show(*new (junk()) std::optional<long>);
  // CHECK: "path":"copy",{{.*}}"value":null
  show(*new (junk()) std::optional<Job>);
  // CHECK: "path":"copy",{{.*}}"value":"c"
  show(*new (junk()) std::variant<char, Job>('c'));

  for (size_t size : {12, 100}) {
    std::string text(static_cast<char *>(junk()), size);
    text.resize(0);
    text += "ok";
    // CHECK-COUNT-2: "path":"copy",{{.*}}"value":"ok"
    show(text);
  }

  // Only the part that a call has changed is recorded, and without its old
  // bytes. The old value of a number is shown, so this one is no junk.
  auto *job = new (junk()) Job;
  job->id = 1;
  // CHECK: "path":"job->id",{{.*}}"value":7
  // CHECK: "path":"job->name",{{.*}}"value":"backup"
  // CHECK-NOT: "hex"
  change(job);
}

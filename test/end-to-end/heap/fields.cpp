// The fields that place an event: casts, objects, addresses, lines and
// exceptions.
// RUN: %lstrace-clang++ -O0 %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t > %t.out
// RUN: %lstrace show --json %t.trace | %python %S/Inputs/fields.py >> %t.out
// RUN: FileCheck %s < %t.out
// RUN: %lstrace-clang++ -O2 -stdlib=libc++ %s -o %t
// RUN: rm -f %t.trace && env LSTRACE_OPTIONS=output=%t.trace %t > %t.out
// RUN: %lstrace show --json %t.trace | %python %S/Inputs/fields.py >> %t.out
// RUN: FileCheck %s < %t.out
#include <cstdio>
#include <cstring>
#include <lstrace/lstrace.h>
#include <stdexcept>
#include <vector>

// CHECK: [[OBJECT:0x[0-9a-f]+]] [[MEMBER:0x[0-9a-f]+]]
struct Pair {
  int first, second;

  // CHECK: enter Pair::set {{.*}}this=[[OBJECT]]
  // CHECK: store Pair::set line=[[@LINE+3]] path=this->second address=[[MEMBER]]
  // CHECK: store Pair::set {{.*}}path=*(int *)[[MEMBER]] address=[[MEMBER]]
  LSTRACE void set(bool early) {
    second = 1;
    (early ? first : second) = 2;
  }
};

struct Triple : Pair {
  int third;
};

LSTRACE static void cast(Pair *pair, char *buffer, int length) {
  // CHECK: store cast {{.*}}path=((Triple *)pair)->third
  static_cast<Triple *>(pair)->third = 3;
  // CHECK: store cast {{.*}}path=*(char[] *)buffer
  std::memset(buffer, 'z', length);
}

LSTRACE static void leaf() {}

LSTRACE static int choose(bool early) {
  // CHECK: enter leaf {{.*}}call_line=[[@LINE+1]]
  leaf();
  // CHECK: enter leaf {{.*}}call_line=[[@LINE+1]]
  leaf();
  // CHECK: return choose line=[[@LINE+2]]
  if (early)
    return 1;
  return 2;
}

struct Guard {
  LSTRACE ~Guard() {}
};

LSTRACE static int pick(const std::vector<int> &sizes) {
  Guard guard;
  int first = sizes.at(0);
  // CHECK: unwind pick line=[[@LINE+1]] type=std::out_of_range
  int last = sizes.at(9);
  return first + last;
}

struct Custom : std::runtime_error {
  using runtime_error::runtime_error;
  const char *what() const noexcept override { return "other"; }
};

// CHECK: throw fail {{.*}}type=std::invalid_argument what=no such key
// CHECK: catch fail {{.*}}type=std::invalid_argument what=no such key
// CHECK: throw fail {{.*}}type=std::invalid_argument what=no such key
// CHECK: catch fail {{.*}}type=std::invalid_argument what=no such key
// Its message would take the program's own code.
// CHECK: throw fail {{.*}}type=Custom{{$}}
// CHECK: catch fail {{.*}}type=Custom{{$}}
// CHECK: catch fail {{.*}}type=std::range_error what=stored
LSTRACE static void fail() {
  try {
    try {
      throw std::invalid_argument("no such key");
    } catch (...) {
      throw;
    }
  } catch (const std::exception &) {
  }
  try {
    throw Custom("unused");
  } catch (const std::exception &) {
  }
  try {
    std::rethrow_exception(std::make_exception_ptr(std::range_error("stored")));
  } catch (const std::exception &) {
  }
}

LSTRACE static void handle() {
  try {
    throw 1;
  }
  // CHECK: store handle line=[[@LINE+1]] path=caught
  catch (int caught) {
  }
}

int main() {
  Pair pair;
  std::printf("%p %p\n", static_cast<void *>(&pair),
              static_cast<void *>(&pair.second));
  pair.set(false);
  Triple triple;
  char buffer[4];
  cast(&triple, buffer, 2);
  choose(true);
  try {
    pick({1});
  } catch (const std::exception &) {
  }
  fail();
  handle();
}

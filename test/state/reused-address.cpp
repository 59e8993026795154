// A new object at the address of a freed one has none of that one's members.
// RUN: %lstrace-clang++ -O2 --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// DEFINE: %{admins} = %lstrace show %t.lstrace --function handle --where 'this->admin == true' \
// DEFINE:   | FileCheck %s --implicit-check-not=handle
// RUN: %{admins}
// CHECK: handle(request=0)
// CHECK: handle(request=2)

// RUN: %lstrace writes %t.lstrace promote 'this->admin' | FileCheck %s --check-prefix=NAMED --implicit-check-not=admin
// NAMED: this->admin = true

// RUN: %lstrace writes --json %t.lstrace promote 'this->admin' | grep -o '0x[0-9a-f]*' \
// RUN:   | xargs %lstrace writes %t.lstrace | FileCheck %s --check-prefix=ADDRESS
// ADDRESS:      this->admin = true
// ADDRESS-NEXT: another object is there from here on
// ADDRESS-NEXT: this->admin = true

// Likewise where only the methods are traced.
// RUN: %lstrace-clang++ -O0 %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %{admins}

#include <lstrace/lstrace.h>
#include <memory>

struct Session {
  LSTRACE void promote() { admin = true; }
  [[gnu::noinline]] LSTRACE void handle(int request) {
    asm("" : : "r"(this) : "memory");
  }

  int id = 0;
  bool admin = false;
};

int main() {
  for (int request = 0; request < 4; request++) {
    auto session = std::make_unique<Session>();
    if (request % 2 == 0)
      session->promote();
    session->handle(request);
  }
}

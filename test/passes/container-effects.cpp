// RUN: %clang++ -std=c++20 -O2 %emit-ir %s -o %t.ll
// RUN: %opt -disable-output -passes='print<lstrace-write-effects>' %t.ll | FileCheck %s
#include <lstrace/lstrace.h>

#include <map>
#include <string>
#include <vector>

void unknown();

struct Noisy {
  Noisy() = default;
  Noisy(const Noisy &) { unknown(); }
};

// A container's member writes its own object, unless it runs the program's
// code.
// CHECK-LABEL: function {{.*}}containers
// CHECK: call {{.*}}push_back{{.*}}: Numbers
// CHECK-NOT: {{havoc|Names}}
// CHECK: call {{.*}}erase{{.*}}: Names
// CHECK-NOT: {{havoc|Numbers}}
// CHECK: call {{.*}}push_back{{.*}}: havoc
void containers(int Number, const std::string &Name, const Noisy &Other) {
  std::vector<int> Numbers;
  std::map<std::string, int> Names;
  std::vector<Noisy> Others;
  Numbers.push_back(Number);
  Names.erase(Name);
  Others.push_back(Other);
}

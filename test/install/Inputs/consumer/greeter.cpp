// CHECK: "function":"greet",{{.*}}"path":"greeting",{{.*}}"value":"hello"
// CHECK: "function":"main",{{.*}}"path":"length",{{.*}}"value":5
#include <lstrace/lstrace.h>
#include <string>

LSTRACE static int greet() {
  std::string greeting = "hello";
  return greeting.size();
}

int main() {
  int length = greet();
  return length != 5;
}

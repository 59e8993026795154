// Each row has the same columns, each of one type, and the rows say what the
// JSON events do.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang++ --lstrace-all -O2 %s -o rows
// RUN: env LSTRACE_OPTIONS=output=a ./rows && env LSTRACE_OPTIONS=output=b not --crash ./rows crash
// RUN: %lstrace export --format=rows a b -o events && FileCheck %s < events
// RUN: %lstrace show --json a > json && %lstrace show --json b >> json
// RUN: %python %S/Inputs/compare_rows.py events json
// RUN: %lstrace export --format=rows --function scale a -o - | count 4
#include <cmath>
#include <csignal>
#include <stdexcept>
#include <string>

struct Point {
  int X, Y;
};

// CHECK: "trace":"a",{{.*}}"exit_status":0,
// CHECK: "path":"Amount",{{.*}}"value":"3","number":3.0,{{.*}}"argument":true
// CHECK: "path":"Endless",{{.*}}"value":"\"inf\"","number":null
// CHECK: "event":"return",{{.*}}"value":"1.5","number":1.5
static double scale(int Amount) {
  double Endless = INFINITY;
  return Amount * 0.5;
}

// CHECK: "path":"Name",{{.*}}"value":"\"a\\\"b\"","number":null,"text":"a\"b"
// CHECK: "path":"Corner",{{.*}}"value":"{\"X\":1,\"Y\":2}"
// CHECK: "event":"throw",{{.*}}"type":"std::runtime_error"
// CHECK: "trace":"b",{{.*}}"exit_status":null,
int main(int Count, char **) {
  scale(3);
  std::string Name = "a\"b";
  Point Corner = {1, 2};
  try {
    throw std::runtime_error("full");
  } catch (const std::exception &) {
  }
  if (Count > 1)
    raise(SIGKILL);
}

// Each test that the user wrote is a `branch` event with the value that the
// source gives it, at every level. The compiler's own branches are none.
//
// DEFINE: %{check} = rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t \
// DEFINE:   && %lstrace show --branches --full %t.lstrace | FileCheck %s --implicit-check-not="{{branch[^e]}}"
// RUN: %lstrace-clang++ -O0 --lstrace-all --lstrace-flow %s -o %t && %{check}
// RUN: %lstrace-clang++ -O2 --lstrace-all --lstrace-flow %s -o %t && %{check}
// RUN: %lstrace show --json %t.lstrace | not grep '"branch"'
// RUN: %lstrace show --json --branches %t.lstrace | FileCheck %s --check-prefix=JSON
// RUN: %lstrace why --json --conditions %t.lstrace fee return | FileCheck %s --check-prefix=WHY

enum class Color { Red, Green };
struct Guard {
  ~Guard() {}
};

// CHECK: tests(
int tests(bool Yes, bool No) {
  int Sum = 0;
  // CHECK: [[#@LINE+1]] branch true
  if (!No)
    ++Sum;
  // CHECK: [[#@LINE+2]] branch false
  // CHECK: [[#@LINE+2]] branch true
  if (!Yes || // The second part has a line of its own.
      Sum == 1)
    ++Sum;
  // CHECK: [[#@LINE+2]] branch true
  // CHECK: [[#@LINE+1]] branch false
  if (Yes && !Yes)
    ++Sum;
  // CHECK: [[#@LINE+1]] branch false
  Sum += No ? 3 : 4;
  // CHECK: [[#@LINE+1]] branch true
  bool Either = Yes || No;
  // CHECK: [[#@LINE+2]] branch true
  // CHECK: [[#@LINE+1]] branch false
  for (int Turn = 0; Turn < 1; ++Turn)
    ++Sum;
  do // NOLINT(bugprone-infinite-loop)
    --Sum;
  // CHECK: [[#@LINE+1]] branch false
  while (!Either);
  return Sum;
}

// CHECK: choose(
int choose(Color Given, char Letter) {
  static int *Once = new int(Letter);
  delete Once;
  // CHECK: [[#@LINE+1]] branch Green
  switch (Given) {
  case Color::Red:
    return 1;
  case Color::Green: {
    Guard Held;
    // CHECK: [[#@LINE+1]] branch 'x'
    switch (Letter) {
    case 'y':
      return 2;
    default:
      break;
    }
    break;
  }
  }
  return 0;
}

// CHECK: fee(
int fee(int Weight, int Limit) {
  int Cents = 300;
  // CHECK: [[#@LINE+1]] branch false
  if (Limit > 1000)
    Limit = 1000;
  // CHECK: [[#@LINE+4]] branch true
  // JSON: "event":"branch",{{.*}}"line":[[#@LINE+3]],{{.*}}"value":true}
  // WHY-NOT: "event":"branch"
  // WHY: "event":"branch",{{.*}}"line":[[#@LINE+1]],{{.*}}"value":true,"sources":["{{[^"]*}}","{{[^"]*}}"]
  if (Weight >= Limit)
    Cents = 900;
  // WHY-NOT: "event":"branch"
  return Cents;
}

int main() {
  tests(true, false);
  choose(Color::Green, 'x');
  fee(20, 20);
}

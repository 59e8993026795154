// `stack --at` takes the id of every step that `explain` names, also those that
// `show` hides. A frame has its `this`, even a null one.
// RUN: rm -rf %t && mkdir %t && cd %t && %lstrace-clang++ --lstrace-all --lstrace-flow %s -o app
// RUN: not --crash env LSTRACE_OPTIONS=output=trace ./app
// RUN: %lstrace explain --json trace > steps
// RUN: FileCheck %s --check-prefix=KINDS < steps
// KINDS-DAG: "event":"call"
// KINDS-DAG: "event":"branch"
// KINDS-DAG: "event":"failure"
// RUN: grep -o '"id":"[^"]*' steps | cut -d'"' -f4 | xargs -n1 %lstrace stack trace --at

// RUN: grep '"event":"call"' steps | grep -o '"id":"[^"]*' | cut -d'"' -f4 \
// RUN:   | xargs %lstrace stack trace --at | FileCheck %s --check-prefix=CALL --implicit-check-not=bump
// RUN: %lstrace stack trace | FileCheck %s
// CHECK: Counter::bump() {{.*}}, this=null

struct Counter {
  int hits = 0;
  void bump() {
    int step = 1;
    hits += step;
  }
};

int main(int count, char **) {
  Counter *counter = nullptr;
  if (count == 1)
    counter->bump(); // CALL: main({{.*}}.cpp:[[@LINE]],
}

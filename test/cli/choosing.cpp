// The options of `show` and `stack` that pick calls and events.
// RUN: %lstrace-clang++ -std=c++20 -O2 -pthread --lstrace-all %s -o %t
// RUN: rm -f %t.lstrace && env LSTRACE_OPTIONS=output=%t.lstrace %t
// DEFINE: %{show} = %lstrace show %t.lstrace
// DEFINE: %{only} = FileCheck %s --implicit-check-not='serve(' --check-prefix

// RUN: %{show} --where 'this->id == 2' | %{only} SECOND
// RUN: %{show} --function '*serve' --where 'item contains "ea"' | %{only} SECOND
// RUN: %{show} --function '*serve' --where 'item.size() == 4' | %{only} SECOND
// RUN: %{show} --function '*serve' --where 'amount * 2 - 1 == 11' | %{only} SECOND
// RUN: %{show} --function '*serve' --where 'amount & 4' | %{only} SECOND
// RUN: %{show} --function '*serve' --ever 'any == "pear"' | %{only} SECOND
// SECOND: serve({{.*}}item="pear", amount=6)

// RUN: %{show} --function tax --where 'price == 6' --callers | %{only} CALLERS
// CALLERS:      main()
// CALLERS-NEXT:   serve({{.*}}item="pear", amount=6)
// CALLERS-NEXT:     tax(price=6)
// CALLERS-NEXT:       return 12

// RUN: %{show} --exclude '*serve' | %{only} EXCLUDED --implicit-check-not='tax('
// EXCLUDED: done = 1

// RUN: %{show} --function tax --where 'price == 6' --before 1 --after 1 | FileCheck %s --check-prefix=AROUND
// AROUND-NOT: item="fig"
// AROUND:     this->id = 2
// AROUND:     tax(price=6)
// AROUND:     this->total = 18
// AROUND-NOT: return 18

// RUN: %{show} --interleave | FileCheck %s --check-prefix=TOGETHER
// TOGETHER: item="pear"
// TOGETHER: item="grape"
// TOGETHER: done = 1

// RUN: %{show} --json --function '*serve' --where 'amount == 6' --depth 0 > %t.json
// RUN: head -1 %t.json | grep -o '"call":[0-9]*' | cut -d: -f2 > %t.call
// RUN: xargs %{show} --call < %t.call | %{only} SECOND
// RUN: xargs %lstrace stack %t.lstrace --call < %t.call | FileCheck %s --check-prefix=ENDED
// ENDED: serve({{.*}}amount=6)
// ENDED:   this->total = 18
// ENDED: main()

// RUN: grep '"path":"this->id"' %t.json | grep -o '"id":"[^"]*' | cut -d'"' -f4 > %t.id
// RUN: xargs %lstrace stack %t.lstrace --at < %t.id | FileCheck %s --check-prefix=AT
// AT:     serve({{.*}}amount=6)
// AT:       this->id = 2
// AT-NOT:   total = 18
// AT:     main()

// RUN: %lstrace stack %t.lstrace | FileCheck %s --check-prefix=HINT
// HINT: --call

#include <string>
#include <thread>

static int tax(int price) { return price * 2; }

struct Till {
  int id = 0;
  int total = 0;

  int serve(const std::string &item, int amount) {
    id = id + 1;
    total += tax(amount);
    return item.empty() ? 0 : total;
  }
};

int main() {
  Till till;
  till.serve("fig", 3);
  till.serve("pear", 6);
  std::thread([&till] { till.serve("grape", 1); }).join();
  int done = 1;
  return done - 1;
}

// A variable is compared only while it is alive, and after a call that throws.
// RUN: %check-case %s
// RUN: %check-case --flags=-fsanitize=address %s
// VALUES unwinds changed: [1, 9]
// EVENTS unwinds: ["enter", "unwind"]
// ABSENT catches broken
// VALUES scopes released: [0, 1, 2]
// VALUES scopes text: ["long enough to be on the heap", "long enough to be on the heap"]
// VALUES scopes slot: [4, 4]
// CHANGES rebuilt text: ["old", "new"]
// VALUES early result.first: [1]
// VALUES jumps skipped: [4]
#include <lstrace/lstrace.h>
#include <new>
#include <string>

struct Release {
  int &count;
  ~Release() { ++count; }
};

struct Broken {
  std::string text = std::string(40, 'x');
  Broken() { throw 1; }
};

struct Wide {
  long first, second, third;
};

static void fail(int &target) {
  target = 9;
  throw 2;
}
static void setFour(int *target) { *target = 4; }

LSTRACE static void unwinds() {
  int changed = 1;
  fail(changed);
}

LSTRACE static void catches() try { Broken broken; } catch (int) {
  return;
}

LSTRACE static void scopes() {
  int released = 0;
  for (int round = 0; round < 2; ++round) {
    Release release{released};
    std::string text = "long enough to be on the heap";
    int slot;
    setFour(&slot);
  }
}

LSTRACE static void rebuilt() {
  std::string text = "old";
  text.~basic_string();
  new (&text) std::string("new");
}

// The first return writes the slot that `result` would have.
LSTRACE static Wide early(bool leave) {
  if (leave)
    return {7, 7, 7};
  Wide result = {1, 2, 3};
  return result;
}

LSTRACE static void jumps(bool over) {
  if (over)
    goto after;
  int skipped;
after:
  setFour(&skipped);
}

int main() {
  try {
    unwinds();
  } catch (int) {
    catches();
  }
  scopes();
  rebuilt();
  early(true);
  early(false);
  jumps(true);
}

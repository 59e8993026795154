// Prints all that a program can see of its exceptions. Each scenario runs
// twice, as the second throw from a site uses the match that the first kept.
// Standard error gets the number of real throws: link with --wrap=__cxa_throw.
#include <exception>
#include <pthread.h>
#include <stdexcept>
#include <stdio.h>
#include <stdlib.h>
#include <typeinfo>

#define SCENARIO(Name) extern "C" void Name()

static int RealThrows;

[[noreturn]] void realThrow(void *, void *, void *) asm("__real___cxa_throw");
[[noreturn]] void countThrow(void *, void *, void *) asm("__wrap___cxa_throw");
void countThrow(void *Object, void *Type, void *Destructor) {
  ++RealThrows;
  realThrow(Object, Type, Destructor);
}

static void say(const char *What, long Value = 0) {
  printf("  %s %ld, uncaught %d, current %d\n", What, Value,
         std::uncaught_exceptions(), bool(std::current_exception()));
}

struct Guard {
  int Id;
  ~Guard() { say("~Guard", Id); }
};

/// Owns memory, so that a missed or doubled destructor shows under ASan.
struct Error {
  int *Code;
  explicit Error(int Code) : Code(new int(Code)) {}
  Error(const Error &Other) : Error(*Other.Code) { say("copy", *Code); }
  virtual ~Error() {
    say("~Error", *Code);
    delete Code;
  }
};

struct Left {
  long L = 1;
};
struct Right {
  long R = 2;
};
struct Both : Left, Right {};
struct Hidden : Left, private Right {};
struct OtherRight : Right {};
struct Twice : Both, OtherRight {};
struct Shares : virtual Right {
  long S = 3;
};
struct SharesToo : virtual Right {};
struct Diamond : Left, Shares, SharesToo {};

template <typename T, typename... Arguments>
static void fail(Arguments... Values) {
  Guard Inner{2};
  throw T(Values...);
}

template <typename T, typename... Arguments>
static void failBelow(Arguments... Values) {
  Guard Outer{1};
  fail<T>(Values...);
}

SCENARIO(destructorOrder) {
  try {
    Guard InTry{0};
    failBelow<Error>(7);
  } catch (const Error &Caught) {
    say(typeid(Caught).name(), *Caught.Code);
  }
}

SCENARIO(sameFunction) {
  try {
    Guard InTry{0};
    throw Error(8);
  } catch (const Error &Caught) {
    say("caught", *Caught.Code);
  }
}

SCENARIO(byValue) {
  try {
    failBelow<Error>(9);
  } catch (Error Copy) {
    say("caught", *Copy.Code);
  }
}

SCENARIO(libraryType) {
  try {
    failBelow<std::out_of_range>("far");
  } catch (const std::runtime_error &) {
    say("wrong");
  } catch (const std::logic_error &Caught) {
    say(Caught.what());
  }
}

SCENARIO(currentException) {
  std::exception_ptr Kept;
  try {
    failBelow<Error>(10);
  } catch (...) {
    Kept = std::current_exception();
  }
  say("outlives its handler");
  try {
    std::rethrow_exception(Kept);
  } catch (const Error &Caught) {
    say("again", *Caught.Code);
  }
}

SCENARIO(rethrow) {
  try {
    try {
      failBelow<Both>();
    } catch (Right &Caught) {
      Caught.R = 20;
      throw;
    }
  } catch (const Both &Caught) {
    say("changed", Caught.R);
  }
}

SCENARIO(throwInHandler) {
  try {
    try {
      failBelow<Error>(11);
    } catch (const Error &) {
      failBelow<Error>(12);
    }
  } catch (const Error &Caught) {
    say("second", *Caught.Code);
  }
}

SCENARIO(caughtWhileUnwinding) {
  try {
    failBelow<Error>(14);
  } catch (const Error &Caught) {
    say("inner", *Caught.Code);
  }
}

SCENARIO(throwInDestructor) {
  struct Busy {
    ~Busy() { caughtWhileUnwinding(); }
  };
  try {
    Busy Unwound;
    failBelow<Error>(13);
  } catch (const Error &Caught) {
    say("outer", *Caught.Code);
  }
}

SCENARIO(nestedException) {
  try {
    try {
      failBelow<Error>(15);
    } catch (const Error &) {
      std::throw_with_nested(Left());
    }
  } catch (const std::nested_exception &Outer) {
    try {
      Outer.rethrow_nested();
    } catch (const Error &Caught) {
      say("nested", *Caught.Code);
    }
  }
}

#define CATCH_AS_RIGHT(Name, Thrown)                                           \
  SCENARIO(Name) {                                                             \
    try {                                                                      \
      failBelow<Thrown>();                                                     \
    } catch (const Right &Caught) {                                            \
      say("Right", Caught.R);                                                  \
    } catch (const Left &Caught) {                                             \
      say("Left", Caught.L);                                                   \
    } catch (...) {                                                            \
      say("other");                                                            \
    }                                                                          \
  }
CATCH_AS_RIGHT(secondBase, Both)
CATCH_AS_RIGHT(virtualBase, Diamond)
CATCH_AS_RIGHT(privateBase, Hidden)
CATCH_AS_RIGHT(ambiguousBase, Twice)
CATCH_AS_RIGHT(scalar, double)

SCENARIO(pointers) {
  // One site, and a different adjustment each time.
  Shares Plain;
  Diamond Large;
  Large.R = 4;
  Shares *Thrown[] = {&Plain, &Large, nullptr};
  for (Shares *Pointer : Thrown)
    try {
      failBelow<Shares *>(Pointer);
    } catch (const Left *) {
      say("wrong");
    } catch (const Right *Caught) {
      say("Right", Caught ? Caught->R : -1);
    }
}

SCENARIO(pointerByReference) {
  try {
    failBelow<const char *>("text");
  } catch (char *) {
    say("wrong");
  } catch (const char *&Caught) {
    say(Caught);
  }
}

SCENARIO(nullPointer) {
  try {
    failBelow<decltype(nullptr)>();
  } catch (long Right::*Caught) {
    say("null", Caught == nullptr);
  }
}

struct Unbuildable {
  Unbuildable() { throw Error(16); }
};

SCENARIO(constructorThrows) {
  try {
    failBelow<Unbuildable>();
  } catch (const Error &Caught) {
    say("caught", *Caught.Code);
  }
}

SCENARIO(noMatch) {
  try {
    failBelow<Error>(17);
  } catch (const Left &) {
    say("wrong");
  }
}

static void promise() noexcept { failBelow<Error>(18); }

SCENARIO(brokenPromise) {
  try {
    promise();
  } catch (...) {
    say("wrong");
  }
}

static void run(const char *Name, void (*Scenario)()) {
  printf("%s\n", Name);
  RealThrows = 0;
  for (int Round = 0; Round < 2; ++Round) {
    try {
      Scenario();
    } catch (const Error &Caught) {
      say("escaped", *Caught.Code);
    }
    say("after");
  }
  fprintf(stderr, "%s: %d real\n", Name, RealThrows);
}

#define RUN(Scenario) run(#Scenario, Scenario)

static void *runAll(void *) {
  RUN(destructorOrder);
  RUN(sameFunction);
  RUN(byValue);
  RUN(libraryType);
  RUN(currentException);
  RUN(rethrow);
  RUN(throwInHandler);
  RUN(throwInDestructor);
  RUN(nestedException);
  RUN(secondBase);
  RUN(virtualBase);
  RUN(privateBase);
  RUN(ambiguousBase);
  RUN(scalar);
  RUN(pointers);
  RUN(pointerByReference);
  RUN(nullPointer);
  RUN(constructorThrows);
  RUN(noMatch);
  return nullptr;
}

int main(int Count, char **) {
  if (Count > 1) {
    std::set_terminate([] {
      say("terminate");
      fflush(stdout);
      _Exit(0);
    });
    RUN(brokenPromise);
    return 1;
  }
  // A new thread has not touched the runtime's state before its first throw.
  pthread_t Thread;
  pthread_create(&Thread, nullptr, runAll, nullptr);
  return pthread_join(Thread, nullptr);
}

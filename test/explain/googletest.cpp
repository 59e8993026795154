// A failed assertion is followed from the first character that differs.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ %with-flow -std=c++17 %s -lgtest -lgtest_main -pthread -o app
// RUN: not %record t.lstrace ./app > /dev/null
// RUN: %lstrace explain --json t.lstrace | %names-causes %S/Inputs/quote.h
// RUN: %lstrace explain t.lstrace | FileCheck %s
// RUN: %lstrace explain t.lstrace --test Quote.Throws | FileCheck %s --check-prefix=THROWS
// RUN: %lstrace explain t.lstrace --test Quote.Elements | FileCheck %s --check-prefix=ELEMENT
// RUN: not %lstrace explain t.lstrace --test Quote.Lines 2>&1 | FileCheck %s --check-prefix=PASSED
// RUN: not %lstrace explain t.lstrace --test Quote.Mixd 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %lstrace explain -- ./app --gtest_filter=Quote.MeansToDie 2>&1 | FileCheck %s --check-prefix=DEATH
// DEATH: lstrace: the run shows no failure
// PASSED: lstrace: that test passed
// UNKNOWN: no test 'Quote.Mixd' ran; did you mean 'Quote.Mixed'?

#include "Inputs/quote.h"

#include <gtest/gtest.h>

TEST(Quote, Lines) {
  EXPECT_EQ(quote("a\nb"), "a\\nb");
  EXPECT_STREQ(quote("x").c_str(), "x");
  SUCCEED();
}

TEST(Quote, Mixed) {
  // CHECK: googletest.cpp:[[#@LINE+1]]: The test Quote.Mixed failed: {{.*}} first differ at [20].
  EXPECT_EQ(quote("\"a first\" line, a\tcell"),
            "\\\"a first\\\" line, a\\tcell");
  // CHECK: 1. quote.h:9 in escape
  // CHECK-NEXT: | return "\\r";
  // CHECK-NEXT: return "\\r"
  // CHECK-NEXT: Suspect because {{.*}} none of the 2 tests that passed did this.
  // CHECK: How the first reaches the failure
  // CHECK: To look closer: lstrace stack t.lstrace --at
}

TEST(Quote, MeansToDie) { EXPECT_DEATH(std::abort(), ""); }

TEST(Quote, Throws) {
  // THROWS: googletest.cpp:[[#@LINE+1]]: An exception ended the test Quote.Throws
  EXPECT_EQ(quote("a").at(1), 'a');
}

TEST(Quote, Elements) {
  std::vector<int> Lengths(3);
  Lengths[0] = 1;
  // ELEMENT: first differ at [1].
  // ELEMENT: 1. googletest.cpp:[[#@LINE+1]]
  Lengths[1] = 7;
  Lengths[2] = 3;
  // No other test could have run this line, so that is no evidence.
  // ELEMENT: Suspect because its value went into the failure.{{$}}
  // ELEMENT-NOT: Lengths[2] = 3
  EXPECT_EQ(Lengths, (std::vector<int>{1, 2, 3}));
}

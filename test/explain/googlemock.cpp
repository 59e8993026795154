// An expectation of GoogleMock that fails is a symptom too.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %lstrace-clang++ %with-flow -O0 -std=c++17 %s -lgmock -lgtest -lgtest_main -pthread -o app
// RUN: not %record t.lstrace ./app > /dev/null
// RUN: %lstrace explain t.lstrace | FileCheck %s
// RUN: %lstrace explain t.lstrace --test Bill.Strict | FileCheck %s --check-prefix=STRICT
// RUN: %lstrace explain t.lstrace --test Bill.Never | FileCheck %s --check-prefix=NEVER
// RUN: not %lstrace explain t.lstrace --test Bill.One 2>&1 | FileCheck %s --check-prefix=PASSED
// STRICT: The test Bill.Strict failed
// PASSED: that test passed

#include <gmock/gmock.h>

struct Bank {
  virtual ~Bank() = default;
  virtual void charge(int Cents) = 0;
};

struct MockBank : Bank {
  MOCK_METHOD(void, charge, (int), (override));
};

static void bill(Bank &To, int Count) {
  int Cents = Count * 100;
  // CHECK: The test Bill.Many failed
  // CHECK: 1. googlemock.cpp:[[#@LINE+2]] in bill
  if (Count >= 10)
    Cents -= Cents / 5;
  // NEVER: The test Bill.Never failed
  // NEVER: {{[12]}}. googlemock.cpp:[[#@LINE+1]] in bill
  if (Count > 0)
    To.charge(Cents);
}

TEST(Bill, One) {
  MockBank To;
  EXPECT_CALL(To, charge(100));
  bill(To, 1);
}

TEST(Bill, Many) {
  MockBank To;
  EXPECT_CALL(To, charge(900));
  bill(To, 10);
}

TEST(Bill, Strict) {
  testing::StrictMock<MockBank> To;
  bill(To, 1);
}

TEST(Bill, Never) {
  MockBank To;
  EXPECT_CALL(To, charge(0));
  bill(To, 0);
}

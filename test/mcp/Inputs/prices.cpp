#include <gtest/gtest.h>

static int rebate(int price, int percent) {
  int cents = price * (percent / 100);
  return cents;
}

static int checkout(int price) {
  int total = price - rebate(price, 10);
  return total;
}

static void label(const char *text) {}

TEST(Prices, Small) {
  label("é\n\x1b[2J\xff\"}");
  for (int price = 0; price < 500; ++price)
    checkout(price);
  EXPECT_EQ(checkout(0), 0);
}

TEST(Prices, Large) { EXPECT_EQ(checkout(300), 270); }

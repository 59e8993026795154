#include <gtest/gtest.h>

std::string format_duration(int seconds);

TEST(Duration, Minutes) { EXPECT_EQ(format_duration(125), "2m 5s"); }
TEST(Duration, Hours) { EXPECT_EQ(format_duration(3725), "1h 2m 5s"); }

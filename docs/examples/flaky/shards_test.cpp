#include <gtest/gtest.h>
#include <random>

int shard_of(const std::string &key, int shards);

TEST(Shards, EveryKeyHasOne) {
  std::random_device random;
  std::string key;
  while (key.size() < 24)
    key += std::to_string(random() % 10);
  EXPECT_GE(shard_of(key, 8), 0);
}

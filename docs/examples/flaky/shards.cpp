#include <string>

static signed char checksum(const std::string &key) {
  signed char sum = 0;
  for (char letter : key)
    sum += letter - '0';
  return sum;
}

int shard_of(const std::string &key, int shards) {
  int hash = checksum(key);
  int shard = hash % shards;
  return shard;
}

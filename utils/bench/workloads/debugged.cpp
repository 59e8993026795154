// Fills the ring with calls on an object. The arguments are the rounds, and the
// one in which a callee changes a local of `main`.
#include <cstdio>
#include <cstdlib>

struct Limits {
  long retries;
  long timeout;
};

class Meter {
public:
  long add(const Limits &limits, long amount) {
    long scaled = amount % limits.timeout;
    total += scaled;
    ++count;
    return total;
  }

private:
  long total = 0;
  long count = 0;
};

static void tighten(long *limit) { *limit -= 1; }

int main(int, char **argv) {
  long rounds = std::atol(argv[1]);
  long tightenAt = std::atol(argv[2]);
  Limits limits = {3, 3000};
  Meter meter;
  long total = 0;
  for (long round = 0; round < rounds; ++round) {
    if (round == tightenAt)
      tighten(&limits.timeout);
    total = meter.add(limits, round);
  }
  std::printf("%ld\n", total);
}

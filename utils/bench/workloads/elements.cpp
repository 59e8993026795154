// The cost of a store to one element of a container of a given size.
// Prints a checksum, then CPU nanoseconds per store on standard error.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <map>
#include <string>
#include <vector>

constexpr int Rounds = 2'000'000;
// The same few are written in each, so that the cache serves all sizes alike.
constexpr int Written = 8;

static double NanosecondsPerStore;

template <typename Container> static Container make(int Size) {
  Container Made;
  if constexpr (requires { Made.resize(Size); })
    Made.resize(Size);
  else
    for (int Key = 0; Key < Size; ++Key)
      Made[Key] = 0;
  return Made;
}

template <typename Container> [[gnu::noinline]] int storeInto(int Size) {
  Container Elements = make<Container>(Size);
  std::clock_t Start = std::clock();
  for (int Round = 0; Round < Rounds; ++Round)
    Elements[Round % Written] = Round % 127;
  NanosecondsPerStore = 1e9 * (std::clock() - Start) / CLOCKS_PER_SEC / Rounds;
  return Elements[1];
}

int main(int, char **Arguments) {
  std::string Kind = Arguments[1];
  int Size = std::atoi(Arguments[2]);
  std::printf("%d\n", Kind == "vector"  ? storeInto<std::vector<int>>(Size)
                      : Kind == "deque" ? storeInto<std::deque<int>>(Size)
                      : Kind == "map"   ? storeInto<std::map<int, int>>(Size)
                                        : storeInto<std::string>(Size));
  std::fprintf(stderr, "%.3f\n", NanosecondsPerStore);
}

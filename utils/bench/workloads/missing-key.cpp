// nlohmann/json (Debian: nlohmann-json3-dev) looks up a key that is not there.
// Prints the checksum, then nanoseconds per throw on standard error.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

int main(int Count, char **Arguments) {
  int Lookups = Count > 1 ? std::atoi(Arguments[1]) : 1;
  const nlohmann::json Settings = {{"host", 1}, {"port", 2}};
  long Sum = 0;
  auto Start = std::chrono::steady_clock::now();
  for (int Lookup = 0; Lookup < Lookups; ++Lookup) {
    try {
      Sum += Settings.at("timeout").get<int>();
    } catch (const nlohmann::json::out_of_range &Error) {
      Sum += Error.id;
    }
  }
  std::chrono::duration<double, std::nano> Elapsed =
      std::chrono::steady_clock::now() - Start;
  std::printf("%ld\n", Sum);
  std::fprintf(stderr, "%.2f\n", Elapsed.count() / Lookups);
}

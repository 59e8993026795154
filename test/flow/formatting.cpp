// The digits of to_chars, {fmt} and std::format come from their numbers.
// RUN: %check-why %s --levels=-O0 --flags=-DFMT_HEADER_ONLY
// RUN: %check-why %s --levels=-O0 --flags=-stdlib=libc++
// WHY whole: main digits[1]
// WHY real: main decimal[0]
// WHY number: main text[3]
// WHY letter: main text[0]
#include <charconv>
#include <string>
#ifdef FMT_HEADER_ONLY
#include <fmt/format.h>
using fmt::format;
#else
#include <format>
using std::format;
#endif

static volatile int seed = 1;

int main() {
  int port = 8000 + seed;   // +whole -real +number -letter
  double share = seed / 4.; // -whole +real -number -letter
  char unit = 'a' + seed;   // -whole -real -number +letter
  char digits[8] = "", decimal[8] = "";
  std::to_chars(digits, digits + 8, port);
  std::to_chars(decimal, decimal + 8, share);
  std::string text = format("{}:{} {}", std::string(1, unit), port, share);
}

// Sums 200,000 amounts, and comes out 45 cents short.
#include <cstdio>
#include <string>
#include <string_view>

struct Ledger {
  long total = 0;
  int lines = 0;
};

static long parse_cents(std::string_view field) {
  long whole = 0;
  long frac = 0;
  int digits = 0;
  bool after_dot = false;
  for (char c : field) {
    if (c == '.') {
      after_dot = true;
    } else if (after_dot) {
      frac = frac * 10 + (c - '0');
      ++digits;
    } else {
      whole = whole * 10 + (c - '0');
    }
  }
  if (digits > 2)
    return -1;
  long cents = whole * 100 + frac;
  return cents;
}

Ledger parse_ledger(std::string_view text) {
  Ledger ledger;
  while (!text.empty()) {
    size_t eol = text.find('\n');
    std::string_view field = text.substr(0, eol);
    long amount = parse_cents(field);
    ledger.total += amount;
    ++ledger.lines;
    text.remove_prefix(eol + 1);
  }
  return ledger;
}

int main() {
  std::string text;
  long expected = 0;
  for (long line = 1; line <= 200000; ++line) {
    long cents = line == 137421 ? 1250 : 10000 + line * 7919 % 90000;
    char buf[32];
    std::snprintf(buf, sizeof buf, "%ld.%02ld\n", cents / 100, cents % 100);
    text += line == 137421 ? "12.5\n" : buf;
    expected += cents;
  }
  Ledger ledger = parse_ledger(text);
  std::printf("lines=%d total=%ld expected=%ld\n", ledger.lines, ledger.total,
              expected);
  return ledger.total != expected;
}

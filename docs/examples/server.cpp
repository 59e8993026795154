// Stands in for a server: prices an order 100 times a second, for a minute.
#include <cstdio>
#include <unistd.h>

namespace shop {
int discount(int quantity) { return quantity > 10 ? 15 : 0; }

int price(int quantity) {
  int cents = quantity * 200;
  cents -= cents * discount(quantity) / 100;
  return cents;
}
} // namespace shop

int main() {
  for (int order = 0; order < 6000; ++order) {
    std::printf("%d\n", shop::price(12));
    std::fflush(stdout);
    usleep(10000);
  }
}

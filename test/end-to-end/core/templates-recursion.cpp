// Each instantiation and each recursive call is recorded once, also under LTO.
// RUN: %check-case --opt=-O0,-O1,-O2,-O3,-Os %s
// FLAGS: -flto=thin
// VALUES twice value: [2, 4, 0.75, 1.5]
// RETURNS twice: [4, 1.5]
// VALUES Scale::apply scaled: [6, 15]
// EACH-CALL factorial n: [[3], [2], [1]]
// EACH-CALL factorial product: [[3, 6], [2, 2], [1]]
// RETURNS factorial: [1, 2, 6]
// EVENTS factorial: ["enter", "enter", "enter", "return", "return", "return"]
#include <cstdio>
#include <lstrace/lstrace.h>

template <typename T> LSTRACE T twice(T value) {
  value += value;
  return value;
}

template <int Factor> struct Scale {
  LSTRACE static int apply(int input) {
    int scaled = input * Factor;
    return scaled;
  }
};

LSTRACE static int factorial(int n) {
  int product = n;
  if (n > 1)
    product *= factorial(n - 1);
  return product;
}

int main() {
  std::printf("%d\n", twice(2));
  std::printf("%g\n", twice(0.75));
  std::printf("%d\n", Scale<2>::apply(3));
  std::printf("%d\n", Scale<5>::apply(3));
  std::printf("%d\n", factorial(3));
}

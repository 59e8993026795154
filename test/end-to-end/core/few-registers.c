// Full records in a frame that reserves three registers.
// RUN: %check-case --opt=-O2 %s
// RUN: %check-case --opt=-O2 --flags=-fsanitize=address %s
// RUN: %check-case --opt=-O2 --flags=-mcmodel=large %s
// VALUES powers j: [1024, 59049]
// VALUES eight a: [4, 9]
// VALUES eight h: [1024, 59049]
// RETURNS eight: [1532, 68886]
#include <alloca.h>
#include <lstrace/lstrace.h>

__attribute__((noinline)) static void escape(void *Pointer) {
  __asm__ volatile("" : : "r"(Pointer) : "memory");
}

LSTRACE static inline int eight(int a, int b, int c, int d, int e, int f, int g,
                                int h) {
  escape(0);
  return a + b + c + d + e + f + g + h;
}

LSTRACE static int powers(int count) {
  _Alignas(64) char aligned[64];
  escape(aligned);
  escape(alloca(count));
  int total = 0;
  for (int a = 2; a < 2 + count; ++a) {
    int b = a * a, c = b * a, d = c * a, e = d * a, f = e * a, g = f * a;
    int h = g * a, i = h * a, j = i * a;
    escape(0);
    total += eight(b, c, d, e, f, g, h, j);
  }
  return total;
}

int main(void) {
  static volatile int two = 2;
  return powers(two) == 0;
}

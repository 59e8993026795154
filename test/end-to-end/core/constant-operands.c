// Code that needs a value folded builds, and takes the path that it takes
// untraced.
// RUN: %check-case --opt=-O2 %s
// FLAGS: --lstrace-all
// RETURNS known: [1, 1]
// LAST main field: {"shift": 4}
#include <stdio.h>
#include <unistd.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct field {
  int shift;
};

ALWAYS_INLINE void describe(struct field *field, int shift) {
  field->shift = shift;
}

ALWAYS_INLINE int known(const struct field *field) {
  int is_known = __builtin_constant_p(field->shift);
  __asm__ volatile("" : : "i"(field->shift));
  return is_known;
}

int main(void) {
  struct field field;
  describe(&field, 4);
  int first = known(&field);
  // LLVM 20 cannot say that an address is kept only as a number, so there the
  // constant is lost at an `asm` or an unknown call.
#if __clang_major__ == 20
  describe(&field, 4);
#else
  sleep(0);
#endif
  printf("%d %d\n", first, known(&field));
}

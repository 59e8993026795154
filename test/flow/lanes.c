// Each lane of a masked or gathered vector access has its own source.
// RUN: not grep -qw avx2 /proc/cpuinfo || %check-why %s --flags=-mavx2
// WHY stored: main stored
// WHY kept: main kept
// WHY gathered: main gathered
#include <immintrin.h>

static volatile int seed = 1;

int main(void) {
  int row[4] = {0};
  row[1] = 0;           // -stored -gathered
  row[2] = 0;           // +kept -gathered
  int gain = seed - 1;  // +stored -kept +gathered
  int other = seed - 1; // -stored -kept -gathered
  _mm_maskstore_epi32(row, _mm_setr_epi32(-1, -1, 0, 0),
                      _mm_setr_epi32(other, gain, other, other));
  int stored = row[1];
  int kept = row[2];
  __m128i picked = _mm_i32gather_epi32(row, _mm_setr_epi32(2, 0, 0, 1), 4);
  int gathered = _mm_extract_epi32(picked, 3);
}

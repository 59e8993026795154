// The libFuzzer target for trace files. run.sh builds and runs it.
#include "Exercise.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;
using namespace lstrace;

extern "C" size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t MaxSize);

/// A trace is mostly zeros, and its blocks have to stay where they are. So this
/// mutates a few bytes in place, near one that is in use.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  std::minstd_rand Random(Seed);
  if (Size == 0 || Random() % 64 == 0)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  size_t At = Random() % Size;
  for (unsigned Tries = 0; Tries < 1000 && Data[At] == 0; ++Tries)
    At = Random() % Size;
  At -= std::min<size_t>(At, Random() % 8);
  size_t Length = std::min<size_t>(Size - At, 1 << Random() % 8);
  LLVMFuzzerMutate(Data + At, Length, Length);
  return Size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (auto Input =
          expectedToOptional(openBytes(toStringRef(ArrayRef(Data, Size)))))
    exerciseCommands(*Input);
  return 0;
}

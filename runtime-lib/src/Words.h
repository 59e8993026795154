// Copies and compares small objects a word at a time, with no call into libc.
#ifndef LSTRACE_RUNTIME_WORDS_H
#define LSTRACE_RUNTIME_WORDS_H

#include <stddef.h>
#include <stdint.h>

namespace lstrace::runtime {

using Block = uint64_t __attribute__((vector_size(16)));
/// A large variable is compared in steps of this size, up to the first change.
inline constexpr size_t Stride = 4 * sizeof(Block);

template <typename T> T load(const uint8_t *From) {
  T Value;
  __builtin_memcpy(&Value, From, sizeof Value);
  return Value;
}

template <typename T> void store(uint8_t *To, T Value) {
  __builtin_memcpy(To, &Value, sizeof Value);
}

/// Covers `Size` bytes with a few words, the last of which may overlap. Calls
/// `Visit(Offset, Word())`. Most variables are too small for `rep movsb`.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachWord(size_t Size, Visitor Visit) {
  if (Size - sizeof(Block) <= sizeof(Block)) {
    Visit(0, Block());
    Visit(Size - sizeof(Block), Block());
  } else if (Size >= sizeof(Block)) {
    size_t Offset = 0;
    for (; Offset + Stride <= Size; Offset += Stride)
#pragma unroll
      for (size_t Within = 0; Within < Stride; Within += sizeof(Block))
        Visit(Offset + Within, Block());
    if (Offset == Size)
      return;
    for (; Offset + sizeof(Block) < Size; Offset += sizeof(Block))
      Visit(Offset, Block());
    Visit(Size - sizeof(Block), Block());
  } else if (Size >= sizeof(uint64_t)) {
    Visit(0, uint64_t());
    Visit(Size - sizeof(uint64_t), uint64_t());
  } else if (Size >= sizeof(uint32_t)) {
    Visit(0, uint32_t());
    Visit(Size - sizeof(uint32_t), uint32_t());
  } else if (Size) {
    Visit(0, uint8_t());
    Visit(Size / 2, uint8_t());
    Visit(Size - 1, uint8_t());
  }
}

[[gnu::always_inline]] inline void copyWords(uint8_t *To, const uint8_t *From,
                                             size_t Size) {
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    store(To + Offset, load<T>(From + Offset));
  });
}

[[gnu::always_inline]] inline void zeroWords(uint8_t *To, size_t Size) {
  forEachWord(Size,
              [=](size_t Offset, auto Zero) { store(To + Offset, Zero); });
}

/// Whether `WordAt(Offset, Word())` gives a set bit for any word of the range.
template <typename Getter>
[[gnu::always_inline]] inline bool hasAnyBit(size_t Size, Getter WordAt) {
  Block Wide = {0, 0};
  uint64_t Narrow = 0;
  forEachWord(Size, [&]<typename T>(size_t Offset, T Word) {
    if constexpr (sizeof(T) == sizeof(Block))
      Wide |= WordAt(Offset, Word);
    else
      Narrow |= WordAt(Offset, Word);
  });
  return Size < sizeof(Block) ? Narrow : Wide[0] | Wide[1];
}

[[gnu::always_inline]] inline bool isZero(const uint8_t *From, size_t Size) {
  return !hasAnyBit(Size, [=]<typename T>(size_t Offset, T) {
    return load<T>(From + Offset);
  });
}

[[gnu::always_inline]] inline bool differ(const uint8_t *A, const uint8_t *B,
                                          size_t Size) {
  return hasAnyBit(Size, [=]<typename T>(size_t Offset, T) -> T {
    return load<T>(A + Offset) ^ load<T>(B + Offset);
  });
}

/// How many bytes are equal, in whole strides. It leaves some to compare.
[[gnu::always_inline]] inline size_t equalStart(const uint8_t *A,
                                                const uint8_t *B, size_t Size) {
  size_t Done = 0;
  while (Size - Done > Stride && !differ(A + Done, B + Done, Stride))
    Done += Stride;
  return Done;
}

/// `Size` if there is no NUL. It reads up to 7 bytes more.
inline size_t lengthBeforeNul(const uint8_t *Text, size_t Size) {
  constexpr uint64_t Ones = UINT64_MAX / UINT8_MAX;
  for (size_t At = 0; At < Size; At += sizeof(uint64_t)) {
    auto Word = load<uint64_t>(Text + At);
    if (uint64_t Nuls = (Word - Ones) & ~Word & Ones << 7) {
      At += __builtin_ctzll(Nuls) / 8;
      return At < Size ? At : Size;
    }
  }
  return Size;
}

} // namespace lstrace::runtime

#endif

// Text of `char` or of `wchar_t`, which a function of libc has read already.
#ifndef LSTRACE_RUNTIME_FLOW_CHARACTERS_H
#define LSTRACE_RUNTIME_FLOW_CHARACTERS_H

#include "Text.h"
#include "Words.h"
#include "flow/Labels.h"

namespace lstrace::runtime {

struct Characters {
  Characters(const void *First, size_t Unit)
      : First(addressOf(First)), Unit(Unit) {}

  uint32_t operator[](size_t Index) const {
    return Unit == 1 ? *at(Index) : load<uint32_t>(at(Index));
  }
  const uint8_t *at(size_t Index) const {
    return bytesAt(First + Index * Unit);
  }
  /// Up to the NUL, and at most `Limit`.
  size_t length(size_t Limit = SIZE_MAX) const {
    size_t Length = 0;
    while (Length < Limit && (*this)[Length])
      ++Length;
    return Length;
  }

  uintptr_t First;
  size_t Unit;
};

inline bool isDigit(uint32_t Character) { return Character - '0' < 10; }
inline bool isSpace(uint32_t Character) {
  return Character == ' ' || Character - '\t' <= '\r' - '\t';
}
inline uint32_t toLower(uint32_t Character) {
  return Character - 'A' < 26 ? Character - 'A' + 'a' : Character;
}
inline bool isOneOf(uint32_t Character, const char *Set) {
  while (*Set && uint32_t(*Set) != Character)
    ++Set;
  return *Set;
}

/// Of the integer that a conversion with that length, such as `hh`, is for.
inline size_t integerSize(Text Length) {
  if (Length.startsWith("h"))
    return Length.Size == 1 ? sizeof(short) : sizeof(char);
  return Length.Size ? sizeof(long) : sizeof(int);
}

} // namespace lstrace::runtime

#endif

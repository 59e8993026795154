// Text without libc's string and stdio functions; System.h says why.
#ifndef LSTRACE_RUNTIME_TEXT_H
#define LSTRACE_RUNTIME_TEXT_H

#include "System.h"

namespace lstrace::runtime {

struct Text {
  const char *Data = "";
  size_t Size = 0;

  constexpr Text() = default;
  constexpr Text(const char *Data, size_t Size) : Data(Data), Size(Size) {}
  constexpr Text(const char *Terminated) : Data(Terminated) {
    while (Data[Size])
      ++Size;
  }

  const char *begin() const { return Data; }
  const char *end() const { return Data + Size; }
  Text first(size_t Count) const { return {Data, Count}; }
  Text from(size_t Index) const { return {Data + Index, Size - Index}; }

  bool startsWith(Text Prefix) const {
    size_t Same = 0;
    while (Same < min(Size, Prefix.Size) && Data[Same] == Prefix.Data[Same])
      ++Same;
    return Same == Prefix.Size;
  }
  bool operator==(Text Other) const {
    return Size == Other.Size && startsWith(Other);
  }
  /// What follows the last `Separator`, or all of it.
  Text afterLast(char Separator) const {
    size_t Start = Size;
    while (Start && Data[Start - 1] != Separator)
      --Start;
    return from(Start);
  }
  /// Takes a decimal number of up to 18 digits from the front.
  bool takeNumber(uint64_t &Number) {
    size_t Digits = 0;
    for (Number = 0; Digits < Size && unsigned(Data[Digits] - '0') < 10;)
      Number = Number * 10 + (Data[Digits++] - '0');
    *this = from(Digits);
    return Digits && Digits <= 18;
  }
};

/// A NUL-terminated string, which is cut if it grows too long.
template <size_t Capacity> class TextBuffer {
public:
  TextBuffer &operator<<(char Letter) {
    if (Size + 1 < Capacity)
      Data[Size++] = Letter;
    Data[Size] = 0;
    return *this;
  }
  TextBuffer &operator<<(Text More) {
    for (char Letter : More)
      *this << Letter;
    return *this;
  }
  TextBuffer &operator<<(uint32_t Number) {
    if (Number >= 10)
      *this << Number / 10;
    return *this << char('0' + Number % 10);
  }

  void clear() { Data[Size = 0] = 0; }
  bool isFull() const { return Size + 1 == Capacity; }
  const char *terminated() const { return Size ? Data : ""; }
  Text text() const { return {terminated(), Size}; }

private:
  size_t Size = 0;
  char Data[Capacity];
};

} // namespace lstrace::runtime

#endif

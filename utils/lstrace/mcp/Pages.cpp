#include "mcp/Pages.h"

#include "mcp/Connection.h"

using namespace llvm;

namespace lstrace::mcp {

static bool continuesCharacter(char Byte) { return (Byte & 0xc0) == 0x80; }

static size_t sizeOfFirstPage(StringRef Text) {
  constexpr size_t MaxCharacterSize = 4;
  if (Text.size() <= MaxPageSize)
    return Text.size();
  if (size_t End = Text.rfind('\n', MaxPageSize); End != StringRef::npos)
    return End + 1;
  size_t Size = MaxPageSize;
  while (continuesCharacter(Text[Size]) &&
         Size > MaxPageSize - MaxCharacterSize)
    --Size;
  return Size;
}

Page readPage(int Descriptor, uint64_t Wanted) {
  std::string Text;
  for (uint64_t Number = 1;; ++Number) {
    while (Text.size() <= MaxPageSize && readMore(Descriptor, Text))
      continue;
    size_t Size = sizeOfFirstPage(Text);
    bool IsLast = Size == Text.size();
    if (IsLast || Number == Wanted)
      return {Text.substr(0, Size), Number, IsLast};
    Text.erase(0, Size);
  }
}

} // namespace lstrace::mcp
